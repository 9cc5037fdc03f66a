//! Calling the methods of a node and of its parts.

use mlua::{Lua, MultiValue, Value};

use super::places::Use;
use super::session::{NodeValue, Shared};
use super::subjects::Receiver;
use crate::lua::failure::{CallbackError, Outcome, no_panic};
use crate::lua::fields::{Intake, MemberId, Outlet};

#[cold]
pub(super) fn with_a_colon(method: &str) -> CallbackError {
    CallbackError::script(format!("call a method with a colon: `self:{method}(…)`"))
}

impl<T: NodeValue> Shared<T> {
    pub(super) fn call(
        &self,
        key: MemberId,
        this: &Value,
        given: MultiValue,
        lua: &Lua,
    ) -> Outcome<Value> {
        let (schema, name) = (&self.schema, &self.schema.keys[key]);
        let receiver = self.receiver(this).ok_or_else(|| with_a_colon(name))?;
        let subject = self.with(|session| match receiver {
            Receiver::Handle(link) if this.is_table() => Self::linked(session, link),
            _ => Ok(self.subject(session, receiver)?),
        })?;
        let method = schema[subject.ty].method(key).ok_or_else(|| with_a_colon(name))?;
        if method.changes && subject.is_read_only {
            return Err(CallbackError::script(format!(
                "cannot call `{name}` on a read-only field"
            )));
        }
        self.watchdog.check_time(lua)?;
        let intake = Intake::for_call(self, method.changes, lua);
        let arguments =
            schema.arguments(&format_args!("`{name}`"), &method.arguments, given, intake)?;
        self.with(|session| {
            let outlet = Outlet { is_result: true, ..self.outlet(&session.builder, lua) };
            let how = if method.changes { Use::Write } else { Use::Read };
            let value = self.value(session, subject.owner, how)?;
            let result =
                no_panic(|| format!("the method `{name}`"), || (method.call)(value, arguments));
            let mut result = self.or_stop(result, lua)??;
            if let Some(table) = this.as_table().filter(|_| method.changes)
                && let Some(vector) = schema.vector(&schema[subject.ty], value, lua)?
            {
                self.values.vectors.refresh(table, vector)?;
            }
            Ok(schema.export(method.result, &mut *result, outlet)?)
        })
    }
}
