//! Groups, lists and maps behave as Lua's tables do.

use std::collections::{BTreeMap, HashMap};

use tree_core::glam::Vec2;
use tree_core::lua::LuaNode;
use tree_core::{ErrorKind, Tree};

use crate::{assert_refused, failure_in, has_full_tables, runtime};

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Item {
    name: String,
    count: u32,
    tags: Vec<String>,
    at: Vec2,
    #[lua(read_only)]
    id: u32,
    #[lua(skip)]
    secret: u32,
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Hands {
    left: Grip,
    right: Grip,
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Grip {
    force: u32,
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Hero {
    bag: Vec<Item>,
    belt: [Option<Item>; 2],
    held: Option<Item>,
    hands: Hands,
    numbers: Vec<i32>,
    route: Vec<Vec2>,
    skills: HashMap<String, u32>,
    chests: BTreeMap<String, Vec<Item>>,
    #[lua(read_only)]
    titles: Vec<String>,
}

/// Runs `code` on a hero whose bag holds the items `c`, `a` and `b`.
#[track_caller]
fn after(code: &str) -> Hero {
    let item =
        |(name, id): (&str, _)| Item { name: name.into(), id, secret: id, ..Item::default() };
    let bag = [("c", 3), ("a", 1), ("b", 2)].map(item).into();
    let mut tree = Tree::with_root(Hero { bag, ..Hero::default() });
    runtime().run(&mut tree, "a.lua", format!("with(root, function(self) {code} end)")).unwrap();
    std::mem::take(&mut tree["root"])
}

/// Returns each item's name with its count, and checks that its hidden fields have come along.
#[track_caller]
fn listed<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let show = |item: &Item| {
        let id = ["a", "b", "c"].iter().zip(1..).find(|it| *it.0 == item.name).map_or(0, |it| it.1);
        assert_eq!((item.id, item.secret), (id, id), "{item:?}");
        format!("{}{}", item.name, item.count)
    };
    items.into_iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_list_grows_and_shrinks_at_its_end() {
    let hero = after(
        "self.numbers = { 1, 2 } self.numbers[#self.numbers + 1] = 3 self.numbers[1] = 7
         assert(self.numbers[0] == nil and self.numbers[4] == nil and self.numbers.x == nil)
         self.bag[#self.bag] = nil self.bag[9] = nil self.bag[1] = { name = 'new' } self.bag[2].tags[1] = 'old'
         self.route = { { 1, 2 }, vec2(3, 4) } self.route[2].x = 5
         assert(self.numbers:equals({ 7, 2, 3 }) and not self.numbers:equals({ 7, 2 }) and self.route[1] == vec2(1, 2))",
    );
    assert_eq!((hero.numbers, listed(&hero.bag)), (vec![7, 2, 3], "new0 a0".into()));
    assert_eq!((&*hero.bag[1].tags[0], hero.route[1]), ("old", Vec2::new(5.0, 4.0)));
}

#[test]
fn a_map_has_text_as_its_keys() {
    let hero = after(
        "self.skills = { bow = 1, axe = 2 } self.skills.bow = nil self.skills.name = 3 self.skills['1'] = 4
         assert(self.skills.bow == nil and self.skills[1] == nil and self.skills:copy().axe == 2)
         self.skills.copy = 5 assert(self.skills.copy == 5)
         self.chests.attic = self.bag self.chests.attic[1].count = 1",
    );
    let skills = [("axe", 2), ("name", 3), ("1", 4), ("copy", 5)].map(|(key, it)| (key.into(), it));
    assert_eq!((hero.skills, listed(&hero.chests["attic"])), (skills.into(), "c1 a0 b0".into()));
}

#[test]
fn a_wrong_write_says_what_is_wrong() {
    for (write, words) in [
        ("self.numbers[2] = 1", "no gap"),
        ("self.numbers = { 1, 2 } self.numbers[1] = nil", "`table.remove`"),
        ("self.numbers = { 1, nil, 3 }", "gap"),
        ("self.numbers = { 1, n = 1 }", "no other key"),
        ("self.numbers.x = 1", "a whole number as the key"),
        ("self.numbers = 3", "expected a table"),
        ("self.skills[1] = 1", "text as the key"),
        ("self.skills = { 1 }", "text as a key"),
        ("self.bag = { {}, { cuont = 1 } }", "in `[2]`: `Item` has no field `cuont`"),
        ("self.bag = { {} } self.bag[1].id = 1", "read-only"),
        ("self.titles[1] = 'Sir'", "read-only"),
        ("self.numbers = setmetatable({}, { __pairs = print })", "`__pairs`"),
    ] {
        assert_refused::<Hero>(&format!("create(function(self) {write} end)"), words);
    }
}

#[test]
fn a_part_that_was_read_keeps_its_contents_when_its_place_is_overwritten() {
    let hero = after(
        "self.hands = { left = { force = 1 }, right = { force = 2 } }
         self.hands.left, self.hands.right = self.hands.right, self.hands.left
         local left, bag, first = self.hands.left, self.bag, self.bag[1]
         self.hands, self.bag = { left = { force = 9 } }, {}
         assert(left.force == 2 and #bag == 3 and first.name == 'c')
         left.force, first.count = 5, 1
         self.held = first
         self.belt[1], self.belt[2] = bag[2], bag[3]
         self.belt[1], self.belt[2] = self.belt[2], self.belt[1]",
    );
    assert_eq!([hero.hands.left.force, hero.hands.right.force], [9, 1]);
    assert_eq!(
        listed(hero.bag.iter().chain(&hero.held).chain(hero.belt.iter().flatten())),
        "c1 b0 a0"
    );
}

#[test]
fn the_table_library_moves_items_whole_and_a_kept_item_follows() {
    if !has_full_tables() {
        return;
    }
    for (code, bag) in [
        ("table.sort(self.bag, function(a, b) return a.name < b.name end)", "a1 b0 c0"),
        ("assert(table.remove(self.bag, 1).name == 'c')", "a1 b0"),
        ("table.insert(self.bag, 1, { name = 'new' })", "new0 c0 a1 b0"),
        ("table.insert(self.bag, table.remove(self.bag, 2))", "c0 b0 a1"),
        ("table.remove(self.bag, 2)", "c0 b0"),
        ("while #self.bag > 0 do table.remove(self.bag) end table.remove(self.bag)", ""),
    ] {
        assert_eq!(
            listed(&after(&format!("local a = self.bag[2] {code} a.count = 1")).bag),
            bag,
            "{code}"
        );
    }
}

#[test]
fn a_kept_part_goes_back_to_its_place_when_a_mount_fails() {
    for undone in [
        "self.bag = {}",
        "self.bag[2] = { name = 'new' } self.bag[2].count = 7 self.bag[2] = {}",
        "self.bag[1], self.bag[2] = self.bag[2], self.bag[1]",
        "mount(function() self.bag[2], self.bag[3] = self.bag[3], nil end) a.count = 7",
        "self.held, self.bag[2] = {}, {} pcall(mount, function() self.held = a error('inner') end)",
        "self.bag[3] = nil self.bag[3] = gone",
    ] {
        let hero = after(&format!(
            "self.held = {{ name = 'gone' }}
             local a, gone = self.bag[2], self.held
             self.held = nil
             local _, problem = pcall(mount, function() {undone} error('undo', 0) end)
             assert(problem == 'undo' and a.name == 'a' and a == self.bag[2] and gone.name == 'gone')
             a.count, gone.count = a.count + 1, 5"
        ));
        assert_eq!(listed(hero.bag.iter().chain(&hero.held)), "c0 a1 b0", "{undone}");
    }
}

/// The same script runs on a node's list and on a plain table.
#[test]
fn random_edits_of_a_list_give_what_they_give_for_a_table() {
    if !has_full_tables() {
        return;
    }
    after(
        "local function play(list, seed)
           math.randomseed(seed)
           local kept, log = {}, {}
           for turn = 1, 60 do
             local a, b, choice = math.random(#list + 1), math.random(#list + 1), math.random(8)
             if choice <= 2 or a > #list or b > #list then
               table.insert(list, a, { name = 'n' .. turn, count = 0, tags = {} })
             elseif choice == 3 then kept[#kept + 1] = table.remove(list, a)
             elseif choice == 4 then list[a], list[b] = list[b], list[a]
             elseif choice == 5 then kept[#kept + 1] = list[a]
             elseif choice == 6 then table.sort(list, function(x, y) return x.name < y.name end)
             elseif choice == 7 then
               if list == self.bag then
                 pcall(mount, function() table.insert(list, a, {}) table.remove(list, b) list[1] = {} error() end)
               end
             else for _, item in ipairs(kept) do item.count = item.count + 1 table.insert(item.tags, 't') end end
             for _, item in ipairs(list) do log[#log + 1] = item.name .. ':' .. item.count .. ':' .. #item.tags end
           end
           for _, item in ipairs(kept) do log[#log + 1] = item.name .. ':' .. item.count end
           return table.concat(log, ' ')
         end
         for seed = 1, 8 do
           self.bag = {}
           assert(play(self.bag, seed) == play({}, seed), seed)
         end",
    );
}

#[test]
fn pairs_goes_through_fields_items_and_sorted_keys() {
    if !has_full_tables() {
        return;
    }
    after(
        "local function keys(it) local all = {} for key in pairs(it) do all[#all + 1] = key end return table.concat(all, ' ') end
         self.skills = { c = 1, a = 2, b = 3 }
         assert(keys(self) == 'bag belt hands numbers route skills chests titles' and keys(ref(root)) == keys(self))
         assert(keys(self.bag) == '1 2 3' and keys(self.skills) == 'a b c' and keys(self.bag[1].at) == 'x y')
         for key in pairs(self.skills) do self.skills[key], self.skills.c = nil, nil end
         assert(keys(self.skills) == '')",
    );
}

#[test]
fn what_a_script_puts_in_lists_counts_against_its_limit() {
    for hoard in [
        "for at = 1, 1e9 do self.numbers[at] = at end",
        "for at = 1, 1e9 do self.skills['k' .. at] = at end",
        "self.bag = { {}, {} } for at = 1, 1e9 do self.chests[tostring(at % 2)] = self.bag end",
        "local tags = { 'a' } for _ = 1, 1e9 do create({ bag = { { tags = tags } } }) end",
        "for _ = 1, 1e9 do local _ = self.hands self.hands = {} end",
    ] {
        let mut lua = runtime::<Hero>();
        lua.limits_mut().text_bytes = 50_000;
        let error = failure_in(&mut lua, format!("create(function(self) {hoard} end)"));
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("50000"), "{error}");
    }
}

#[test]
fn hidden_fields_move_with_an_item_that_looks_like_a_vector_or_a_name() -> tree_core::Result<()> {
    #[derive(Clone, Debug, Default, PartialEq, LuaNode)]
    struct Stop {
        x: i32,
        y: i32,
        #[lua(skip)]
        id: i32,
    }
    #[derive(Clone, Debug, PartialEq, LuaNode)]
    enum Order<T> {
        Wait(#[lua(skip)] T),
    }
    #[derive(Clone, Default, LuaNode)]
    struct Route {
        list: Vec<Stop>,
        ends: [Stop; 2],
        home: Stop,
        orders: Vec<Order<u8>>,
    }
    let stop = |id| Stop { x: id, y: 0, id };
    let (list, orders) = (vec![stop(1), stop(2)], vec![Order::Wait(1), Order::Wait(2)]);
    let mut tree = Tree::with_root(Route { list, ends: [3, 4].map(stop), home: stop(5), orders });
    let mut run = |code| {
        let source = format!("with(root, function(it) {code} end)");
        runtime().run(&mut tree, "a.lua", source)
    };
    run("it.list[1] = it.list[2] it.ends[1] = it.ends[2] it.orders[1] = it.orders[2]")?;
    run("it.home = it.list[1]")?;
    let refused = run("it.list = it.list:copy()").unwrap_err();
    assert!(refused.message().contains("lacks the hidden fields of `Stop`"), "{refused}");
    let Route { list, ends, home, orders } = &tree["root"];
    assert_eq!([&list[0], &ends[0], home], [&stop(2), &stop(4), &stop(2)]);
    assert_eq!(orders[0], Order::Wait(2));
    Ok(())
}
