//! Runs the pattern functions in the sandbox and in a stock Lua, and compares them.

use tree_core::Tree;
use tree_core::lua::Runtime;
use tree_core::lua::mlua::{BString, Function, Lua};

const SCRIPT: &str = r#"
local function show(...)
  local all = table.pack(...)
  for at = 1, all.n do all[at] = (math.type(all[at]) or "") .. tostring(all[at]) end
  return table.concat(all, ",")
end
return function(text, pattern, template, number)
  local function each()
    local found = {}
    for a, b in text:gmatch(pattern, number) do found[#found + 1] = show(a, b) end
    return table.concat(found, ";")
  end
  return table.concat({
    show(pcall(string.find, text, pattern)),
    show(pcall(string.find, text, pattern, number)),
    show(pcall(string.find, text, pattern, number, true)),
    show(pcall(string.match, text, pattern, number)),
    show(pcall(each)),
    show(pcall(string.gsub, text, pattern, template)),
    show(pcall(string.gsub, text, pattern, show, number)),
    show(pcall(string.gsub, text, pattern, { a = "A", b = false, ["1"] = {}, 2.5 })),
  }, "\n")
end"#;

/// A sandbox and a stock Lua, side by side.
#[derive(Debug)]
pub struct PatternCheck {
    sandbox: Runtime<()>,
    _stock: Lua,
    ours: Function,
    theirs: Function,
}

impl Default for PatternCheck {
    fn default() -> Self {
        let (sandbox, stock) = (Runtime::new().unwrap(), Lua::new());
        let [ours, theirs] =
            [sandbox.lua(), &stock].map(|lua| lua.load(SCRIPT).set_name("@a.lua").eval().unwrap());
        Self { sandbox, _stock: stock, ours, theirs }
    }
}

impl PatternCheck {
    /// Returns what both answer, with one line for each call. The first is for `string.find`.
    ///
    /// # Panics
    ///
    /// If they differ.
    pub fn compare(&mut self, text: &[u8], pattern: &[u8], template: &[u8], number: i8) -> Vec<u8> {
        let case = (BString::from(text), BString::from(pattern), BString::from(template), number);
        let expected: BString = self.theirs.call(case.clone()).unwrap();
        let found =
            self.sandbox.call_function::<BString>(&mut Tree::new(), &self.ours, case.clone());
        assert_eq!(found.unwrap(), expected, "for {case:?}");
        expected.into()
    }
}
