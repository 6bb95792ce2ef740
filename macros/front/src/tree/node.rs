//! Expressions, statements and functions.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::builtin::{Builtin, Sampler};
use super::layout::Packing;
use super::operator::Operator;
use super::types::{Qualified, Record, Space, Type};
use crate::error::{Result, Span};

/// Tells a node or a variable from all others of its unit.
pub type Id = u32;

#[derive(Debug)]
pub struct Variable {
    pub id: Id,
    pub name: Rc<str>,
    pub span: Span,
    pub declared: Qualified,
    /// The value of a variable in constant memory.
    pub constant: OnceCell<Expression>,
    /// The value of a `const` integer whose initialiser is a constant.
    pub known: Cell<Option<i128>>,
    pub is_address_taken: Cell<bool>,
    /// Whether it can be read before its declaration has run.
    pub is_used_early: Cell<bool>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub id: Id,
    pub span: Span,
    pub ty: Type,
    pub kind: Kind,
    /// The source of an access, for messages.
    pub text: Option<Rc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Read,
    Write,
    /// Both, as `+=` and atomics do.
    Update,
}

impl Verb {
    pub fn word(self) -> &'static str {
        if self == Self::Read { "read" } else { "write" }
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    Integer(i128),
    /// A floating-point constant, a string or a constant of the driver's, as it is printed.
    Literal(Rc<str>),
    /// The value with all bits zero.
    Zero,
    Sampler(Sampler),

    // Places, which name memory. A member or a lane of a value is a value.
    Variable(Rc<Variable>),
    /// An element of the array that a place holds, or of what a pointer points to.
    Index(Box<[Expression; 2]>),
    Member(Box<Expression>, usize),
    Lanes(Box<Expression>, Vec<usize>),

    Load(Box<Expression>),
    /// A pointer to a place, or to the first element of an array.
    Address(Box<Expression>),
    /// A pointer that a built-in function uses for an access of `bytes` bytes.
    Lend {
        pointer: Box<Expression>,
        verb: Verb,
        bytes: u64,
        align: u64,
    },
    Assign(Box<Assignment>),
    /// Of a floating-point value. For an integer it is a subtraction from zero.
    Negate(Box<Expression>),
    Complement(Box<Expression>),
    /// Both operands have one type, except in a shift and where a pointer moves by an integer.
    Binary(Operator, Box<[Expression; 2]>),
    Conditional(Box<[Expression; 3]>),
    Comma(Vec<Expression>),
    /// To this expression's type. Only a scalar becomes a vector.
    Convert(Box<Expression>),
    /// Scalars and vectors end to end.
    Vector(Vec<Expression>),
    /// Elements or members by ascending index. The others are zero.
    Aggregate(Vec<(usize, Expression)>),
    /// An index into the unit's functions, and the arguments.
    Call(usize, Vec<Expression>),
    Builtin(Builtin, Rc<str>, Vec<Expression>),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub target: Expression,
    /// For `+=` and its like: the operator, and the type to which the old value is converted for it.
    pub update: Option<(Operator, Type)>,
    pub value: Expression,
    /// Whether its own value is the target's old one, as for `i++`.
    pub yields_old: bool,
}

impl Expression {
    pub fn integer(&self) -> Option<i128> {
        if let Kind::Integer(value) = self.kind { Some(value) } else { None }
    }

    pub fn operands(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Integer(_)
            | Kind::Literal(_)
            | Kind::Zero
            | Kind::Sampler(_)
            | Kind::Variable(_) => Vec::new(),
            Kind::Member(one, _) | Kind::Lanes(one, _) | Kind::Lend { pointer: one, .. } => {
                vec![one]
            }
            Kind::Load(one) | Kind::Address(one) | Kind::Convert(one) => vec![one],
            Kind::Negate(one) | Kind::Complement(one) => vec![one],
            Kind::Index(two) | Kind::Binary(_, two) => two.iter().collect(),
            Kind::Conditional(three) => three.iter().collect(),
            Kind::Assign(assignment) => vec![&assignment.target, &assignment.value],
            Kind::Aggregate(items) => items.iter().map(|item| &item.1).collect(),
            Kind::Comma(all)
            | Kind::Vector(all)
            | Kind::Call(_, all)
            | Kind::Builtin(_, _, all) => all.iter().collect(),
        }
    }

    /// Whether it, or any operand beneath it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }

    /// The place that this one is a member, a lane or an element of.
    pub fn whole(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Member(whole, _) | Kind::Lanes(whole, _) => Some(whole),
            Kind::Index(operands) if operands[0].ty.is_array() => Some(&operands[0]),
            _ => None,
        }
    }

    /// What it is a part of in the end: a variable, an element behind a pointer, or a value.
    pub fn root(&self) -> &Self {
        self.whole().map_or(self, Self::root)
    }

    /// Whether it multiplies or shifts a scalar integer by a constant that changes it.
    pub fn scales_integer(&self) -> bool {
        let scales = |operator: Operator, factor: &Self| match (operator, factor.integer()) {
            (Operator::Multiply, Some(factor)) => factor != 1,
            (Operator::ShiftLeft, Some(count)) => count != 0,
            _ => false,
        };
        self.ty.integer().is_some()
            && match &self.kind {
                Kind::Binary(operator, both) => both.iter().any(|it| scales(*operator, it)),
                Kind::Assign(it) => {
                    it.update.as_ref().is_some_and(|update| scales(update.0, &it.value))
                }
                _ => false,
            }
    }

    /// Whether it is a member that is less aligned than its type.
    pub fn is_packed(&self) -> bool {
        let Kind::Member(whole, index) = &self.kind else { return false };
        whole.ty.layout().is_some_and(|layout| layout.members[*index].align < self.ty.align())
    }

    pub fn is_place(&self) -> bool {
        matches!(self.root().kind, Kind::Variable(_) | Kind::Index(_))
    }

    /// The place that a driver accesses for this one, which is the whole vector for any of its lanes.
    pub fn without_lanes(&self) -> &Self {
        if let Kind::Lanes(vector, _) = &self.kind { vector.without_lanes() } else { self }
    }

    /// The type of a place, with its address space and qualifiers.
    pub fn qualified(&self) -> Qualified {
        let outer: Option<Qualified> = match &self.kind {
            Kind::Variable(variable) => Some(variable.declared.clone()),
            Kind::Index(operands) if !operands[0].ty.is_array() => {
                operands[0].ty.pointee().cloned()
            }
            Kind::Member(whole, index) => whole.ty.layout().map(|layout| {
                let (own, outer) = (&layout.members[*index].declared, whole.qualified());
                let is_volatile = own.is_volatile || outer.is_volatile;
                Qualified {
                    space: outer.space,
                    is_const: outer.is_const,
                    is_volatile,
                    ..own.clone()
                }
            }),
            _ => self.whole().map(Self::qualified),
        };
        Qualified { ty: self.ty.clone(), ..outer.unwrap_or(Qualified::new(Type::Void)) }
    }

    pub fn space(&self) -> Space {
        match &self.root().kind {
            Kind::Variable(variable) => variable.declared.space,
            Kind::Index(operands) => operands[0].ty.pointee().map_or(Space::Private, |to| to.space),
            _ => Space::Private,
        }
    }

    /// Whether it is a place that could be outside its object.
    pub fn can_stray(&self) -> bool {
        match &self.kind {
            Kind::Index(operands) => match (&operands[0].ty, operands[1].integer()) {
                (Type::Array(_, length), Some(index))
                    if (0..i128::from(*length)).contains(&index) =>
                {
                    operands[0].can_stray()
                }
                _ => true,
            },
            _ => self.whole().is_some_and(Self::can_stray),
        }
    }
}

#[derive(Debug)]
pub struct Statement {
    pub id: Id,
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub enum StatementKind {
    Declare(Rc<Variable>, Option<Expression>),
    Evaluate(Expression),
    Block(Vec<Statement>),
    /// The second branch is an empty block if there is no `else`.
    If(Expression, Box<[Statement; 2]>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Arm>),
    Break,
    Continue,
    Return(Option<Expression>),
    /// The operand of `#pragma OPENCL FP_CONTRACT`.
    Contract(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    Return = 1,
    Break,
    Continue,
}

/// `for`, `while` or `do`.
#[derive(Debug)]
pub struct Loop {
    pub test: Expression,
    /// Whether the test comes after the body, as in `do`.
    pub tests_last: bool,
    pub body: Statement,
    pub step: Option<Expression>,
    /// The count of `#pragma unroll`, or 0 if that has none.
    pub unroll: Option<u64>,
}

/// A label of a `switch`, and the statements up to the next one.
#[derive(Debug)]
pub struct Arm {
    /// `None` for `default`.
    pub case: Option<i128>,
    pub statements: Vec<Statement>,
}

impl Statement {
    /// The expressions and the statements directly beneath it.
    pub fn children(&self) -> (Vec<&Expression>, Vec<&Self>) {
        match &self.kind {
            StatementKind::Declare(_, value) | StatementKind::Return(value) => {
                (value.iter().collect(), Vec::new())
            }
            StatementKind::Evaluate(value) => (vec![value], Vec::new()),
            StatementKind::Block(statements) => (Vec::new(), statements.iter().collect()),
            StatementKind::If(test, branches) => (vec![test], branches.iter().collect()),
            StatementKind::Loop(it) => {
                ([&it.test].into_iter().chain(&it.step).collect(), vec![&it.body])
            }
            StatementKind::Switch(subject, arms) => {
                (vec![subject], arms.iter().flat_map(|arm| &arm.statements).collect())
            }
            _ => (Vec::new(), Vec::new()),
        }
    }

    /// Whether it holds a jump of this kind that leaves it.
    pub fn is_left_by(&self, jump: Jump) -> bool {
        match (&self.kind, jump) {
            (StatementKind::Return(_), Jump::Return)
            | (StatementKind::Break, Jump::Break)
            | (StatementKind::Continue, Jump::Continue) => true,
            (StatementKind::Loop(_), Jump::Break | Jump::Continue)
            | (StatementKind::Switch(..), Jump::Break) => false,
            _ => self.children().1.into_iter().any(|it| it.is_left_by(jump)),
        }
    }

    /// Whether any expression beneath it passes `test`.
    pub fn any(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        let (expressions, statements) = self.children();
        expressions.into_iter().any(|it| it.any(test))
            || statements.into_iter().any(|it| it.any(test))
    }
}

/// What attributes and pragmas say of a declaration or a statement.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub packing: Packing,
    pub required_size: Option<[u64; 3]>,
    /// A kernel's hints to the driver, as they are printed.
    pub hints: Vec<String>,
    pub is_overloadable: bool,
    pub unroll: Option<u64>,
    pub contract: Option<&'static str>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Rc<str>,
    pub span: Span,
    pub is_kernel: bool,
    pub result: Type,
    pub parameters: Vec<Rc<Variable>>,
    pub attributes: Attributes,
    /// A block. It is parsed only once a kernel needs it.
    pub body: Option<Result<Statement>>,
}

/// Everything that one variant of a source declares.
#[derive(Default)]
pub struct Unit {
    pub functions: Vec<Function>,
    pub records: Vec<Rc<Record>>,
}

impl Unit {
    /// The body of a function that a parsed kernel reaches.
    pub fn body(&self, function: usize) -> &Statement {
        match &self.functions[function].body {
            Some(Ok(body)) => body,
            _ => unreachable!("a kernel is analysed only after its callees were parsed"),
        }
    }
}

/// A struct that points to itself would never be freed.
impl Drop for Unit {
    fn drop(&mut self) {
        self.records.iter().for_each(|record| drop(record.definition.take()));
    }
}
