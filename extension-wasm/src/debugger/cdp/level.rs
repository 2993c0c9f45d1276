//! The levels of consent as types, so that the compiler checks what each command needs.

pub enum Look {}
pub enum Act {}
pub enum Full {}

/// No grant allows these commands. The debugger sends them itself, to set a tab up and to apply overrides.
pub enum Setup {}

#[diagnostic::on_unimplemented(message = "a tab that is granted at `{Self}` cannot be sent what needs `{Needed}`")]
pub trait Allows<Needed> {}

impl Allows<Look> for Look {}
impl Allows<Look> for Act {}
impl Allows<Look> for Full {}
impl Allows<Act> for Act {}
impl Allows<Act> for Full {}
impl Allows<Full> for Full {}
