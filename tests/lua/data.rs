//! `Data`, in which a mod keeps its state.

use serde::{Deserialize, Serialize};
use tree_core::live::{Live, MapIds, Merge};
use tree_core::lua::{Data, LuaNode};
use tree_core::{Builder, ErrorKind, Result, Tree};
use tree_tests::kind;

use crate::{assert_refused, build, failure_in, has_full_tables, runtime};

#[derive(Clone, Debug, Default, PartialEq, LuaNode, MapIds, Merge, Serialize, Deserialize)]
struct Npc {
    data: Data,
}

const EVERY_KIND: &str = "{ 1, 2.5, 'text', [true] = false, [0.5] = vec2(1, 2), at = vec3(1, 2, 3),
    turn = quat(0, 0, 0, 1), [ref(root.a.pet)] = ref(root.a), home = root.a.pet, deep = { {}, { 'x' } } }";

fn with_every_kind() -> Tree<Npc> {
    build(&format!("create('a', function(self) create('pet') self.data = {EVERY_KIND} end)"))
}

#[track_caller]
fn assert_has_every_kind(tree: &mut Tree<Npc>) {
    let source = format!(
        "local data = ref(root.a).data
         assert(data:equals({EVERY_KIND}) and not data:equals({{ 1, 2.5, 'text' }}) and #data == 3)
         assert(data[ref(root.a.pet)] == ref(root.a) and data.home == root.a.pet and data.at == vec3(1, 2, 3))
         assert(data[2.0] == 2.5 and data[true] == false and data.deep[2][1] == 'x' and data[print] == nil)"
    );
    runtime().run(tree, "check.lua", source).unwrap();
}

#[test]
fn data_holds_plain_values_and_is_written_in_place() {
    assert_has_every_kind(&mut with_every_kind());
    let tree = build::<Npc>(
        "create('a', function(self)
           assert(self.data.quest == nil)
           self.data.quest = { stage = 2, at = vec3(1, 2, 3), old = true }
           self.data.quest = self.data.quest or {}
           local quest = self.data.quest
           quest.stage, quest.old, quest.at.y = 3, nil, 5
           self.data.done, self.data.quest = self.data.quest, { stage = 1 }
           assert(quest.stage == 3 and self.data.done == self.data.done)
         end)",
    );
    let text = r#"{"done": {"at": vec3(1.0, 5.0, 3.0), "stage": 3}, "quest": {"stage": 1}}"#;
    assert_eq!(format!("{:?}", tree["a"].data), text);
}

#[test]
fn a_table_of_data_works_with_the_table_library() {
    if !has_full_tables() {
        return;
    }
    build::<Npc>(
        "create(function(self)
           self.data.log = {}
           for _, day in ipairs({ 3, 1, 2 }) do table.insert(self.data.log, { day = day }) end
           table.sort(self.data.log, function(a, b) return a.day < b.day end)
           assert(table.remove(self.data.log, 1).day == 1 and self.data.log:equals({ { day = 2 }, { day = 3 } }))
           local count = 0
           for _, entry in pairs(self.data.log) do count = count + entry.day end
           assert(count == 5)
         end)",
    );
}

#[test]
fn what_cannot_be_saved_is_refused() {
    for (write, words) in [
        ("self.data.f = print", "plain data"),
        (
            "self.data = { list = { coroutine.create(function() end) } }",
            r#"in `["list"]`: in `[1]`"#,
        ),
        ("local t = {} t.t = { t } self.data = t", "contains itself"),
        ("self.data.a = {} self.data.a.up = self.data", "contain itself"),
        ("self.data[{}] = 1", "as a key"),
        ("self.data.me = self", "`ref(self)`"),
        ("self.data.x = 0 / 0", "finite"),
        ("self.data.x = vec2(1, 1 / 0)", "finite"),
        ("self.data.x = here.a", "starts at `here`"),
        ("self.data.x = '\\255'", "UTF-8"),
        ("self.data.x = quat(0, 0, 0, 1) self.data.x.y = 1", "rotate_y"),
    ] {
        assert_refused::<Npc>(&format!("create(function(self) {write} end)"), words);
    }
}

#[test]
fn data_that_is_too_deep_or_too_large_is_refused() {
    for (write, words) in [
        ("local t = {} for _ = 1, 1e5 do t = { t } end self.data = t", "64 deep"),
        ("local t = self.data for _ = 1, 1e5 do t.t = {} t = t.t end", "64 deep"),
        ("for _ = 1, 1e5 do self.data = { self.data } end", "64 deep"),
        (
            "local t = { ('x'):rep(1e5) } for _ = 1, 60 do t = { t, t } end self.data = t",
            "at most 67108864",
        ),
        (
            "self.data = { ('x'):rep(1e5) } for _ = 1, 60 do self.data = { self.data, self.data } end",
            "at most 67108864",
        ),
        (
            "local text = ('x'):rep(1e6) for at = 1, 99 do self.data[at] = text end",
            "at most 67108864",
        ),
    ] {
        let error =
            failure_in(&mut runtime::<Npc>(), format!("create(function(self) {write} end)"));
        assert!(
            error.kind() == ErrorKind::Limit && error.to_string().contains(words),
            "{write}: {error}"
        );
    }
    let mut lua = runtime::<Npc>();
    lua.limits_mut().text_bytes = 50_000;
    let error =
        failure_in(&mut lua, "create(function(self) for at = 1, 1e9 do self.data[at] = 1 end end)");
    assert!(error.to_string().contains("limit of 50000"), "{error}");
}

#[test]
fn data_is_rolled_back_undone_and_copied_with_its_node() -> Result<()> {
    let (mut tree, mut lua) = (with_every_kind(), runtime());
    let (before, change) = (tree.clone(), "ref(root.a).data.deep[2][1] = 'y'");
    assert!(
        lua.run(&mut tree, "a.lua", format!("{change} error('no')")).is_err() && tree == before
    );
    tree.start_history(1);
    tree.begin_step("Change");
    lua.run(&mut tree, "a.lua", change)?;
    assert!(tree != before && tree.undo() && tree == before);

    let mut copy = tree_core::scene!({
        create();
        create();
        mount(&tree)
    })?;
    assert_has_every_kind(&mut copy);
    Ok(())
}

#[test]
fn a_reload_merges_data_key_by_key() -> Result<()> {
    let (mut tree, mut lua, mut level) = (Tree::<Npc>::new(), runtime(), Live::new());
    let source =
        |data| format!("create('pet') create('a', {{ data = {{ pet = ref(root.pet), {data} }} }})");
    let first = source("quest = { stage = 1, gold = 5 }, old = 1");
    level.apply(&mut tree, "root", |b: &mut Builder<Npc>| lua.run(b, "a.lua", first))?;
    lua.run(&mut tree, "a.lua", "local data = ref(root.a).data data.quest.stage = 2 data.own = 1")?;
    let second = source("quest = { stage = 1, gold = 9 }, new = 1");
    let report =
        level.apply(&mut tree, "root", |b: &mut Builder<Npc>| lua.run(b, "a.lua", second))?;
    assert!(report.conflicts().is_empty(), "{report}");
    let merged = "{ pet = ref(root.pet), quest = { stage = 2, gold = 9 }, own = 1, new = 1 }";
    lua.run(&mut tree, "a.lua", format!("assert(ref(root.a).data:equals({merged}))"))
}

#[test]
fn a_reload_leaves_no_hole_in_a_list() -> Result<()> {
    let (mut tree, mut lua, mut level) = (Tree::<Npc>::new(), runtime(), Live::new());
    let source = |list| format!("create('a', {{ data = {{ list = {{ {list} }} }} }})");
    level.apply(&mut tree, "root", |b: &mut Builder<Npc>| lua.run(b, "a.lua", source("1, 2")))?;
    lua.run(&mut tree, "a.lua", "ref(root.a).data.list[3] = 3")?;
    let report =
        level.apply(&mut tree, "root", |b: &mut Builder<Npc>| lua.run(b, "a.lua", source("1")))?;
    assert_eq!(report.conflicts(), [tree.find("a")?]);
    lua.run(&mut tree, "a.lua", "assert(ref(root.a).data:equals({ list = { 1 } }))")
}

#[test]
fn the_deepest_data_is_saved_in_every_format() {
    let mut tree = with_every_kind();
    let deepest = "local t = {} for _ = 2, 64 do t = { t } end create({ data = t })";
    runtime().run(&mut tree, "a.lua", deepest).unwrap();
    let copies: [Tree<Npc>; 3] = [
        serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&tree).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap(),
    ];
    for mut copy in copies {
        assert!(copy == tree);
        assert_has_every_kind(&mut copy);
    }
}

#[test]
fn saved_data_keeps_its_form_and_damaged_data_is_refused_with_its_cause() {
    let saved =
        r#"[{"table":2},{"integer":1},{"vec2":[1.0,2.0]},{"text":"home"},{"path":"[#0v0].a"}]"#;
    let tree = build::<Npc>("create('a', { data = { vec2(1, 2), home = root.a } })");
    assert_eq!(serde_json::to_string(&tree["a"].data).unwrap(), saved);
    for (tokens, words) in [
        (r#"{"table":1},{"integer":1},"#.repeat(100_000) + r#""nil""#, "64 deep"),
        (r#"{"table":99999999999}"#.to_owned(), "at most 67108864"),
        (r#"{"table":1},{"integer":1}"#.to_owned(), "ends early"),
        (r#""nil","nil""#.to_owned(), "after its end"),
        (r#"{"table":1},{"table":0},"nil""#.to_owned(), "a key"),
        (
            r#"{"table":2},{"integer":1},{"integer":1},{"number":1.0},{"integer":2}"#.to_owned(),
            "twice",
        ),
    ] {
        let error = serde_json::from_str::<Data>(&format!("[{tokens}]")).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_game_reads_and_writes_data() -> Result<()> {
    let mut tree = with_every_kind();
    let (data, pet) = (&tree["a"].data, tree.find("a.pet")?);
    assert_eq!(
        (data.get(1).and_then(Data::as_i64), data.get(2).and_then(Data::as_f64)),
        (Some(1), Some(2.5))
    );
    assert_eq!(
        (data.get(3).and_then(Data::as_str), data.get(true).and_then(Data::as_bool)),
        (Some("text"), Some(false))
    );
    assert_eq!(data.get(pet).and_then(Data::as_id), tree.find("a").ok());
    assert_eq!(data.get("at").and_then(Data::as_vector), Some(vec![1.0, 2.0, 3.0]));
    assert_eq!(tree.find(data.get("home").and_then(Data::as_path).unwrap())?, pet);
    assert_eq!(data.iter().count(), 10);

    let data = &mut tree["a"].data;
    data.set(3, Data::NIL)?;
    data.set("gold", 7)?;
    assert_eq!(kind(data.set(Data::NIL, 1)), ErrorKind::Other);
    let mut nested = Data::default();
    assert_eq!(kind((0..99).try_for_each(|_| nested.set(1, nested.clone()))), ErrorKind::Limit);
    runtime().run(
        &mut tree,
        "a.lua",
        "assert(ref(root.a).data.gold == 7 and #ref(root.a).data == 2)",
    )
}

#[test]
fn a_path_is_one_key_whichever_root_it_was_stored_from() {
    let tree = build::<Npc>(
        "create('a', function()
           mount(function() create('b', function(self) self.data[root.b] = 1 end) end)
         end)
         local data = ref(root.a.b).data
         assert(data[root.a.b] == 1 and data[root.b] == nil)
         data[root.a.b], data[root.a.c] = 2, 3
         with('a', function() mount(function()
           assert(data[root.b] == 2 and data[root.c] == 3)
           data[root.c] = nil
         end) end)",
    );
    let values: Vec<_> = tree["a.b"].data.iter().map(|it| it.1.as_i64()).collect();
    assert_eq!(values, [Some(2)]);
}

#[test]
fn the_host_cannot_store_a_number_that_json_could_not_save() {
    let mut data = Data::default();
    assert!(data.set("x", f64::NAN).is_err() && data.set(f64::INFINITY, 1).is_err());
    assert_eq!(data, Data::default());
}
