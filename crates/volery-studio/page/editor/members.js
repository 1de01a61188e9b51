/** The Swarm Members section: who is assigned, who could be, and who is still missing. */

import { html, setText } from "../ui/dom.js";
import { whole } from "../ui/format.js";
import { complain } from "../ui/messages.js";
import { button } from "./button.js";
import { List } from "./list.js";

/** @import { EditorState, Host, Member } from "../host/protocol.js" */

/** How many missing names a report spells out. */
const NAMED = 5;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {Host} host
 * @param {string} item The swarm.
 */
export function memberSection(host, item) {
  const selector = html("select", { "aria-label": "Object to assign" });
  /** @type {string[]} The names in the selector, which ends with one choice for them all. */
  let free = [];
  const assigners = [false, true].map((predator) =>
    button(`Assign as ${predator ? "predator" : "boid"}`, () =>
      host.send({ type: "assign", item, name: free[selector.selectedIndex] ?? null, predator }),
    ),
  );

  /** @type {List<Member>} */
  const list = new List({ role: "list", "aria-label": "Members" }, ([name, role, pending]) => {
    const remove = button(`Remove ${name}`, () => host.send({ type: "unassign", name }), "close");
    const note = html("small", pending ? { class: "pending" } : {}, pending ? `${role}, pending` : role);
    return html("div", { role: "listitem" }, html("span", {}, name), note, remove);
  });
  list.element.dataset.empty = "No members yet.";

  const tally = html("p", { class: "note" });
  const report = html("p", { class: "note", role: "status" });
  const create = button("Create the missing objects", () => load(true).catch(complain));
  create.hidden = true;
  /** @param {boolean} creates */
  async function load(creates) {
    const { resolved, missing } = await host.request({ type: "loadMembers", item, create: creates });
    const names = missing.slice(0, NAMED).join(", ") + (missing.length > NAMED ? ", …" : "");
    const rest = missing.length > 0 ? `No object is called ${names}` : "None is missing";
    setText(report, `${counted(resolved, "member")} loaded. ${rest}.`);
    create.hidden = missing.length === 0;
  }

  /** @param {EditorState} editor */
  function show({ items, chosen }) {
    const names = items.filter(([, , kind, role]) => kind !== "swarm" && !role).map(([, name]) => name);
    if (selector.length === 0 || JSON.stringify(names) !== JSON.stringify(free)) {
      const picked = names.indexOf(free[selector.selectedIndex]);
      const last = names.length > 0 ? `All ${whole(names.length)} unassigned` : "No unassigned object";
      selector.replaceChildren(
        ...[...names, ...(names.length === 1 ? [] : [last])].map((name) => new Option(name)),
      );
      selector.selectedIndex = Math.max(picked, 0);
      for (const control of [selector, ...assigners]) control.disabled = names.length === 0;
      free = names;
    }
    const members = chosen?.members ?? [];
    list.show(members);
    const roles = ["boid", "predator"].map((role) =>
      counted(members.filter((one) => one[1] === role).length, role),
    );
    const pending = members.filter(([, , pending]) => pending).length;
    const words = roles.join(", ") + (pending > 0 ? `; ${whole(pending)} pending` : "");
    // A report is about the members as they were.
    if (words !== tally.textContent) {
      setText(report, "");
      create.hidden = true;
    }
    setText(tally, words);
  }

  const loader = button("Load members", () => load(false).catch(complain));
  const rows = [
    html("div", { class: "row" }, ...assigners),
    list.element,
    html("div", { class: "row" }, tally, loader),
  ];
  return { element: html("div", { class: "members" }, selector, ...rows, report, create), show };
}
