/**
 * What the page and the player say to each other. This module holds only types.
 *
 * All coordinates are relative to the world's low corner, with y pointing up.
 */

/** @typedef {number[]} Point Two or three coordinates. */
/** @typedef {[number, number, number]} Rgb Red, green and blue in sRGB, from 0 to 255. */
/** @typedef {"heading" | "speed" | "group" | "flock"} ColorBy */
/** @typedef {"wrap" | "bounce" | "steer" | "open"} Edges */

/**
 * @typedef {object} Connection
 * @property {"connecting" | "open" | "lost"} status
 * @property {"native" | "wasm"} kind
 */

/**
 * What never changes. It comes once, before the first state.
 *
 * @typedef {object} Hello
 * @property {string} version
 * @property {Record<string, any>} schema The JSON Schema of a scene.
 * @property {{ name: string, description: string, agents: number, dimensions: number, shelf: string }[]} scenes
 * @property {{ agents: number, fileBytes: number, recordingBytes: number, minSpeed: number, maxSpeed: number }} limits
 * @property {string[]} recordings The extensions of the files that are recordings.
 * @property {[number, number][]} triangle An agent's corners, for a length of 1 and a heading along x.
 * @property {Looks} looks
 */

/**
 * What all 3D views share.
 *
 * @typedef {object} Looks
 * @property {{ vertices: number[], silhouette: number[] }[]} meshes Each of radius 1, with its front along z. A
 *   vertex is a corner, a normal and a share of the colour. A silhouette is the area for a length of 1, from
 *   the side and from above.
 * @property {number[]} light The way to it, as shares of the viewer's right, the world's up and the viewer's back.
 * @property {number[]} surface The brightness in shade, what full light adds, and the white of a highlight.
 * @property {number[]} haze What is left of a colour at a depth of 1, what a unit of depth takes, and the least.
 * @property {number} speckLength A mesh that is shorter than this many pixels is a speck.
 * @property {number} faintest The least opacity of a speck.
 */

/** @typedef {{ ends: [Point, Point], color: Rgb, opacity: number }} Guide A line, with three coordinates. */

/**
 * Bodies in a row that are drawn alike.
 *
 * @typedef {object} Batch
 * @property {number | null} group Null for scenery.
 * @property {number} mesh An index into the meshes.
 * @property {boolean} objects Whether they have their own radius, and not their group's length.
 * @property {number} count
 */

/**
 * @typedef {object} Group
 * @property {string} name
 * @property {number} count For walkers, how many were placed. A frame's `counts` says how many there are.
 * @property {Rgb} color What stands for it, whatever its agents' colours show.
 * @property {number} topSpeed
 * @property {number} length How long an agent is drawn, in the world's units.
 * @property {number} leastLength The least drawn length, as a share of the root of the view's area.
 * @property {boolean} predator
 * @property {number} mesh An index into the meshes.
 * @property {number[]} ramp 256 colours, as 768 bytes.
 */

/**
 * @typedef {object} Colors
 * @property {Rgb} background
 * @property {Rgb} surround
 * @property {Rgb} solid
 * @property {Rgb} outline
 * @property {Rgb} predator
 * @property {Rgb} floor Of a 3D world.
 * @property {Rgb} shadow
 * @property {number} shadowOpacity That of a lone shadow.
 * @property {Record<string, Rgb>} forces By the names of an inspection's forces and ranges.
 */

/**
 * @typedef {object} Obstacle
 * @property {number} id
 * @property {"circle" | "sphere" | "box" | "polygon"} shape
 * @property {Point} [center] Of all but a polygon.
 * @property {number} [radius] Of a circle or sphere.
 * @property {Point} [size] A box's full extent.
 * @property {Point[]} [points] A polygon's corners.
 */

/**
 * A walker's look. Its body is the disc of radius 1, it faces along x, and each part is also mirrored in y.
 *
 * @typedef {object} Figure
 * @property {number} reach How far from its centre anything lies.
 * @property {number} fade A part is in full view at this many times its `leastRadius`.
 * @property {Rgb[]} shells The colours of a crowd's first groups.
 * @property {Part[]} parts In the order of painting.
 */

/**
 * A line with round ends.
 *
 * @typedef {object} Part
 * @property {[Point, Point]} ends
 * @property {number} radius
 * @property {Rgb} tint
 * @property {number} strength How much of the tint is mixed into the walker's own colour.
 * @property {boolean} sticksOut Whether it lies under the body, and beyond. Other parts are cut off there.
 * @property {number} leastRadius It shows only on a body whose radius has more pixels.
 */

/**
 * A crowd's floor. Rings are filled by the even-odd rule; one of two points is a line, and one of one a circle.
 *
 * @typedef {object} Floor
 * @property {Point[][]} plan Empty if walkers may go anywhere.
 * @property {Point[][]} walls
 * @property {{ rings: Point[][], radius: number, color: Rgb, fill: number, line: number, dashed: boolean }[]} markings
 *   `fill` and `line` are opacities.
 */

/**
 * @typedef {object} ControlBase
 * @property {string} path What to send in a `set` command. In a crowd, `groups.*.KEY` is for all groups.
 *   The choice `search` has a command of its own.
 * @property {string | null} group The group that it belongs to; null for the world's, or all groups'.
 * @property {string} label
 * @property {string} meaning
 * @property {string} unit Empty for a pure number.
 * @property {"flock" | "rules" | "motion" | "urges" | "walkers" | "manner" | "goals" | "world" | "search"} section
 * @property {boolean} main Whether it is among the few to show first.
 */

/**
 * A slider. Its range stays put during a run; a typed value may lie beyond it. With `log`, `min` is above 0.
 *
 * @typedef {ControlBase & { kind: "number", value: number, min: number, max: number, step: number, log: boolean }} NumberControl
 */
/** @typedef {ControlBase & { kind: "choice", value: string, choices: { value: string, meaning: string }[] }} ChoiceControl */
/** @typedef {NumberControl | ChoiceControl} Control */

/**
 * An entry in the editor's list. Commands name it by `item`. Its role and swarm are empty if it has none.
 *
 * @typedef {[item: string, name: string, kind: string, role: string, swarm: string]} Item
 */
/** @typedef {[name: string, role: string, pending: boolean]} Member */

/**
 * A number has a slider's range too, and a choice its `choices`.
 *
 * @typedef {object} Property
 * @property {string} key
 * @property {"number" | "vector" | "switch" | "choice" | "color"} kind
 * @property {string} label
 * @property {string} meaning
 * @property {unknown} value In the scene's own coordinates.
 */

/**
 * @typedef {object} Chosen
 * @property {string} item
 * @property {string} name
 * @property {{ title: string, properties: Property[] }[]} sections
 * @property {Member[] | null} members Only a swarm has them.
 */

/**
 * @typedef {object} EditorState
 * @property {Item[]} items
 * @property {Point[]} centers The middles of the swarms.
 * @property {Chosen | null} chosen
 * @property {boolean} undo Whether there is something to undo.
 * @property {boolean} redo
 */

/**
 * Where the editor's selection is in a frame.
 *
 * @typedef {object} Focus
 * @property {string} item
 * @property {Point} at
 * @property {Point} position The same point in the scene's own coordinates.
 * @property {Point} half Half of its extent.
 * @property {boolean} hollow Whether it is a swarm's box.
 */

/**
 * All that changes now and then. It comes before the first frame that it describes.
 *
 * @typedef {object} State
 * @property {number} run Changes with each load and restart; the view and the plots then start afresh.
 * @property {true} [recording] Whether it is a recording, whose steps are its frames. It takes no edits.
 * @property {string} name A built-in scene's name, a file's name, or empty.
 * @property {Record<string, any>} scene The present parameters, without rows, edits or objects.
 * @property {string} seed The seed in decimal, since a number cannot hold every one.
 * @property {number} dimensions
 * @property {Point} size
 * @property {Edges} edges
 * @property {boolean} roams Whether the view follows the agents.
 * @property {Guide[]} guides The swarms' boxes, the paths and the targets.
 * @property {boolean} playing
 * @property {number} speed 1 is 60 steps a second for flocks, and real time for walkers.
 * @property {ColorBy} colorBy
 * @property {number} trails Their length in steps; 0 for none.
 * @property {number | null} selected The inspected agent's id.
 * @property {{ height: number, offset: number }} strips The index has borders at y = offset + k * height.
 * @property {Group[]} groups
 * @property {Colors} colors
 * @property {Figure} ladybird
 * @property {Figure} figure What this scene's walkers are painted as.
 * @property {Floor | null} floor Only a crowd has one.
 * @property {Obstacle[]} obstacles
 * @property {Point | null} home Where the attract tool pulls.
 * @property {Control[]} controls
 * @property {string} search How flocks find their neighbours.
 * @property {string | null} measure What is plotted of a flock besides its polarization and speed.
 * @property {EditorState | null} editor Null for a scene that the editor does not suit.
 * @property {string[]} notes What to tell the user about pending members, and swarms that have none.
 */

/**
 * What the next step computes for one agent.
 *
 * @typedef {object} Inspection
 * @property {number} id
 * @property {number} group An index into the state's groups.
 * @property {Point} position Where the frame shows it.
 * @property {Point} velocity
 * @property {number} field_of_view The whole angle, in degrees.
 * @property {{ name: string, radius: number, neighbors: { id: number, offset: Point }[] }[]} ranges
 * @property {{ name: string, vector: Point }[]} forces
 * @property {Point} acceleration
 */

/**
 * What a walker knows, and makes of it.
 *
 * @typedef {object} WalkerInspection
 * @property {number} id
 * @property {number} group
 * @property {Point} position Where the frame shows it.
 * @property {Point} velocity
 * @property {Point} heading
 * @property {number} radius
 * @property {number} speed The one that it prefers.
 * @property {string} activity
 * @property {number} field_of_view The whole angle, in degrees.
 * @property {number} sight
 * @property {number} reach How far from its centre it senses others all round.
 * @property {{ id: number, offset: Point }[]} seen
 * @property {{ id: number, offset: Point }[]} felt
 * @property {Point[]} route The points still to pass.
 * @property {{ direction: Point, cost: number | null }[]} choices
 * @property {number} chosen An index into the choices.
 */

/**
 * @typedef {[step: number, polarization: number, meanSpeed: number]
 *   | [step: number, arrived: number, meanSpeed: number, laneOrder: number]} Sample A flock's, or a crowd's.
 *   Some of a flock's end in the chosen measure. In a recording, those whose tracks have ended count as arrived.
 */

/** @typedef {{ name: string, points: number[][] }} Curve A point has an x, a y and one more number. */

/**
 * How far a lesson's experiment has come. Each of its trials is a new run.
 *
 * @typedef {object} Report
 * @property {string} experiment
 * @property {"running" | "done" | "stopped"} status An edit, a seek or another run stops it.
 * @property {number} trial From 1.
 * @property {number} trials
 * @property {Curve[]} curves
 */

/**
 * The world at one moment. A frame comes only on demand, and only if it differs from the last.
 *
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} [number] A recording's own number for this frame.
 * @property {number} moment The moment drawn, in steps: above `step - 1` and at most `step`.
 * @property {number} time
 * @property {number} first The timeline's first step: 0, or a snapshot's.
 * @property {number} end The timeline's last step.
 * @property {boolean} seeking Whether the player is still on its way to a step that was asked for.
 * @property {number} target That step; otherwise `step`.
 * @property {number[]} edits Some of the steps that have edits.
 * @property {number} stepsPerSecond
 * @property {string | null} hash The state's hash, while paused.
 * @property {boolean} finished Whether a crowd has left, and the run can go no further.
 * @property {number} entered How many agents there have been.
 * @property {Sample} present The latest measures.
 * @property {number} meanSpeed
 * @property {Sample[]} samples Those new since the last frame. One at or before a step already seen replaces
 *   all from there on.
 * @property {[Point, Point]} bounds The box round a flock that roams, and else the world's.
 * @property {number[]} counts How many instances each group has. The groups follow each other.
 * @property {Inspection | WalkerInspection | null} inspection
 * @property {Focus | null} focus
 * @property {number} stride An instance's bytes: 12 in 2D, and 16 in 3D or for a walker, whose z is its radius.
 * @property {Uint8Array} instances For each agent: its position as little-endian f32, its heading times 127
 *   as three signed bytes, and a byte that indexes its group's ramp. It starts on a multiple of four bytes.
 * @property {Batch[]} batches What the bodies are.
 * @property {Uint8Array} bodies For each object, and each agent of a small group of meshes: its position and
 *   radius as f32, its quaternion as four i16, its own colour and 255 or four zeros, three spare bytes, and the
 *   byte that indexes its group's ramp.
 */

/** @typedef {{ fps?: number, unit?: string }} Reading What outranks a recording's own frame rate and unit. */

/**
 * @typedef {{ type: "play" | "pause" | "step" | "clear" | "undo" | "redo" }
 *   | { type: "restart", seed?: number | string }
 *   | { type: "speed", value: number }
 *   | { type: "seek", step: number }
 *   | { type: "theme", value: "dark" | "light" }
 *   | { type: "view", colorBy?: ColorBy, trails?: number }
 *   | { type: "set", path: string, value: unknown }
 *   | { type: "search", name: string }
 *   | { type: "plot", measure: string | null }
 *   | { type: "lesson", experiment: string | null }
 *   | { type: "load", builtin: string }
 *   | { type: "load", text: string, name: string }
 *   | { type: "load", link: string }
 *   | { type: "load", empty: true }
 *   | ({ type: "recording", name?: string, file?: Blob } & Reading)
 *   | { type: "choose", item: string }
 *   | { type: "choose", ray: [from: Point, direction: Point], within: number }
 *   | { type: "addObject", mesh: string | null, count?: number }
 *   | { type: "property", item: string, key: string, value: unknown, gesture?: number, dragging?: boolean }
 *   | { type: "rename", item: string, name: string }
 *   | { type: "unassign", name: string }
 *   | { type: "delete", item: string }
 *   | { type: "assign", item: string, name: string | null, predator: boolean }
 *   | { type: "loadMembers", item: string, create: boolean }
 *   | { type: "export", format: "json" | "toml" }
 *   | { type: "predator", at: Point }
 *   | { type: "startle", at: Point, radius?: number }
 *   | { type: "attract", at: Point | null }
 *   | { type: "obstacle", shape: "round" | "box", at: Point, radius?: number }
 *   | { type: "wall", from: Point, to: Point }
 *   | { type: "plan", side: [ring: number, corner: number], by: Point }
 *   | { type: "walker", group: string, at: Point, goal?: Point }
 *   | { type: "goal", at: Point, id?: number, group?: string }
 *   | { type: "move", id: number, by: Point }
 *   | { type: "remove", id: number }
 *   | { type: "select", at: Point, direction?: Point, within: number }
 *   | { type: "select", id: number | null }
 *   | { type: "save" }
 *   | { type: "share", note?: string, fresh?: boolean }
 *   | { type: "preview", name: string }} Command
 */

/**
 * A still of a scene, seen from the front.
 *
 * @typedef {object} Preview
 * @property {Point} size
 * @property {[x: number, y: number, dx: number, dy: number, r: number, g: number, b: number, radius: number][]} agents
 * @property {{ middle: Point, width: number } | null} window The part to show, if not all.
 * @property {number[][] | null} facets In place of a few agents in 3D, from far to near: three corners and a colour.
 * @property {Guide[]} guides
 * @property {Floor | null} floor
 * @property {Colors} colors
 * @property {Obstacle[]} obstacles
 */

/**
 * The answer to a command, which comes after the state that it led to. That to `obstacle` or `wall` names the new one.
 *
 * @template {Command} C
 * @typedef {C extends { type: "save" } ? { text: string, name: string }
 *   : C extends { type: "export" } ? { text: string, name: string, note: string | null }
 *   : C extends { type: "loadMembers" } ? { resolved: number, missing: string[] }
 *   : C extends { type: "share" } ? { link: string }
 *   : C extends { type: "preview" } ? Preview
 *   : C extends { type: "obstacle" | "wall" } ? { id: number }
 *   : unknown} Reply
 */

/**
 * @typedef {object} Events
 * @property {Connection} connection
 * @property {Hello} hello
 * @property {State} state
 * @property {Frame} frame
 * @property {Report} lesson
 * @property {{ message: string }} error A `send` that failed, which left the run as it was.
 */

/**
 * The page's end of a player, wherever that runs. No event comes before `connect` has returned.
 *
 * @typedef {object} Host
 * @property {(command: Command) => void} send Commands wait until the connection is open.
 * @property {<C extends Command>(command: C) => Promise<Reply<C>>} request Rejects with a message for the user.
 * @property {(file?: File, reading?: Reading) => Promise<void>} play Shows a recording, by default the server's own,
 *   until the next run is loaded. If it rejects, what was on show goes on.
 * @property {<T extends keyof Events>(type: T, listener: (event: Events[T]) => void) => void} on
 * @property {() => void} wantFrame Call it from each animation frame. Without it the player comes to rest.
 * @property {Connection} connection The latest.
 * @property {Hello | null} hello
 * @property {State | null} state The latest.
 * @property {Frame | null} frame The latest.
 */

export {};
