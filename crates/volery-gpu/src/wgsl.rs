//! Recorded programs as WGSL, and the shaders that they go into.

use volery::device::{Binary, Loop, Op, Slot, Unary, Value};

/// The shader that sorts agents, with the operations that give a `heading`.
pub fn sorting(dimensions: usize, heading: &[Op], constants: &[u32]) -> String {
    let constant = |at: u32| format!("{}u", constants[at as usize]);
    let heading = function("with_heading(me: Agent) -> Agent", "me", heading, &constant);
    [&common(dimensions), include_str!("shaders/sort.wgsl"), &heading].concat()
}

/// The shader that moves a group by the operations of a `step`, among obstacles of these `forms`.
pub fn moving(dimensions: usize, step: &[Op], constants: usize, forms: &[Vec<Op>]) -> String {
    let sought = step.iter().map(|op| if let Op::Seek(count) = op { *count } else { 1 }).max().unwrap_or(1);
    let mut parts = vec![
        common(dimensions),
        format!("const MOST_SOUGHT = {sought}u;\nconst CONSTANTS = {}u;\n", constants.div_ceil(4)),
        include_str!("shaders/walk.wgsl").into(),
        // The first constant is the group's number.
        function("take_step(me: Agent, own: u32) -> Agent", "me", step, &|at| {
            format!("constants[{}][{}]", (at + 1) / 4, (at + 1) % 4)
        }),
    ];
    let mut choice = vec!["fn surface(me: Agent, row: u32) -> Surface {\n".to_owned()];
    for (form, ops) in forms.iter().enumerate() {
        let head = format!("form_{form}(me: Agent, row: u32) -> Surface");
        parts.push(function(&head, "Surface()", ops, &|at| format!("obstacles[row + {}u]", at + 1)));
        choice.push(format!("    if obstacles[row] == {form}u {{ return form_{form}(me, row); }}\n"));
    }
    parts.concat() + &choice.concat() + "    return Surface();\n}\n"
}

fn common(dimensions: usize) -> String {
    let widened = if dimensions == 3 { "point" } else { "vec3f(point, 0.0)" };
    let own = format!(
        "alias Vector = vec{dimensions}f;\nfn widened(point: Vector) -> vec3f {{ return {widened}; }}\n"
    );
    own + include_str!("shaders/common.wgsl")
}

/// A function that does `ops`. Its result `start`s as that expression, and `constant` gives one's bits.
fn function(head: &str, start: &str, ops: &[Op], constant: &dyn Fn(u32) -> String) -> String {
    let (mut lines, mut end) = (vec![format!("fn {head} {{"), format!("var result = {start};")], "");
    for (at, &op) in ops.iter().enumerate() {
        let define = |expression: String| format!("let v{at} = {expression};");
        lines.push(match op {
            Op::Number(place) => define(format!("bitcast<f32>({})", constant(place))),
            Op::Word(place) => define(constant(place)),
            Op::Own(slot) => define(format!("me.{}", field(slot))),
            Op::Other(slot) => define(format!("other.{}", field(slot))),
            Op::Put(slot, Value(value)) => format!("result.{} = v{value};", field(slot)),
            Op::Unary(op, value) => define(unary(op, value)),
            Op::Binary(op, Value(left), Value(right)) => define(format!("v{left} {} v{right}", sign(op))),
            Op::Select(Value(mask), Value(yes), Value(no)) => {
                define(format!("select(v{no}, v{yes}, v{mask})"))
            }
            Op::Variable(Value(value)) => format!("var v{at} = v{value};"),
            Op::Get(Value(variable)) => define(format!("v{variable}")),
            Op::Set(Value(variable), Value(value)) => format!("v{variable} = v{value};"),
            Op::Seek(count) => format!("seek({count}u);"),
            Op::SeekAmong(Value(group)) => format!("seek_among(v{group}, me.position, own);"),
            Op::Each(over) => {
                let start;
                (start, end) = each(over);
                start
            }
            Op::End => end.into(),
        });
    }
    lines.join("\n    ") + "\n    return result;\n}\n"
}

/// The text before and after a loop's body, in which `other` is what the loop has come to.
fn each(over: Loop) -> (String, &'static str) {
    match over {
        Loop::Within { group: Value(group), reach: Value(reach) } => (
            format!(
                "{{ var walk = walk_round(v{group}, me.position, v{reach}); while next_run(&walk) {{
    for (var at = walk.start; at < walk.end; at++) {{ let other = agent(at); if is_of_run(&walk, other.position) {{"
            ),
            "}}}}",
        ),
        Loop::Found => ("for (var rank = 0u; rank < found; rank++) { let other = agent(found_at[rank]);".into(), "}"),
        Loop::Surfaces => (
            "{ let list = surfaces_near(me.position);
    for (var at = list.x; at < list.y; at++) { let other = surface(me, obstacles[at]);"
                .into(),
            "}}",
        ),
    }
}

fn field(slot: Slot) -> String {
    match slot {
        Slot::Id => "id".into(),
        Slot::Position(axis) => format!("position[{axis}]"),
        Slot::Velocity(axis) => format!("velocity[{axis}]"),
        Slot::Heading(axis) => format!("heading[{axis}]"),
        Slot::Memory(axis) => format!("memory[{axis}]"),
        Slot::Distance => "distance".into(),
        Slot::Skin => "skin".into(),
        Slot::Normal(axis) => format!("normal[{axis}]"),
    }
}

fn unary(op: Unary, Value(value): Value) -> String {
    match op {
        Unary::Negate => format!("-v{value}"),
        Unary::Sqrt => format!("sqrt(v{value})"),
        Unary::Floor => format!("floor(v{value})"),
        Unary::FromWhole => format!("f32(v{value})"),
        Unary::Not => format!("!v{value}"),
        Unary::ShiftRight(bits) => format!("v{value} >> {bits}u"),
    }
}

fn sign(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::Below => "<",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
    }
}
