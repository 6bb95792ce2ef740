# Changes that reword lines of released.txt and break no program, such as a new type parameter that has
# a default. Each is a substitution, after a comment that says why it is no break. A release empties this.
