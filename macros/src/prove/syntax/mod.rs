//! Reads function bodies. Declarations are read by the scanner's parser.

mod expressions;
mod screen;
mod statements;
mod unit;

pub use unit::{Function, Unit};

use crate::scan::syntax::Declaration;
use crate::scan::token::{Place, Symbol};

/// An operator as it is spelled, such as `<<`.
pub type Operator = &'static str;

#[derive(Debug)]
pub struct Expression {
    pub place: Place,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Name(Symbol),
    /// A number, or a character in quotes.
    Literal(Symbol),
    /// Parentheses, or operands of the comma operator. After a vector type they are its lanes.
    Group(Vec<Expression>),
    Prefix(Operator, Box<Expression>),
    Postfix(Operator, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// `=`, or with an operator, `+=` and its like.
    Assign(Option<Operator>, Box<[Expression; 2]>),
    Conditional(Box<[Expression; 3]>),
    Index(Box<[Expression; 2]>),
    Member(Box<Expression>, Symbol),
    Call(Symbol, Vec<Expression>),
    Cast(Box<Declaration>, Box<Expression>),
    SizeOfType(Box<Declaration>),
    SizeOf(Box<Expression>),
    /// An initialiser in braces.
    Braces(Vec<Expression>),
}

#[derive(Debug)]
pub struct Variable {
    pub declaration: Declaration,
    pub initialiser: Option<Expression>,
}

#[derive(Debug)]
pub enum Statement {
    Declare(Vec<Variable>),
    Evaluate(Expression),
    Block(Vec<Statement>),
    If(Expression, Box<[Statement; 2]>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Arm>),
    Break(Place),
    Continue(Place),
    Return(Option<Expression>),
}

/// `for`, `while` or `do`.
#[derive(Debug)]
pub struct Loop {
    pub place: Place,
    pub test_before: Option<Expression>,
    pub body: Statement,
    pub step: Option<Expression>,
    pub test_after: Option<Expression>,
}

/// A label of a `switch`, and the statements up to the next one.
#[derive(Debug)]
pub struct Arm {
    /// `None` for `default`.
    pub case: Option<Expression>,
    pub statements: Vec<Statement>,
}
