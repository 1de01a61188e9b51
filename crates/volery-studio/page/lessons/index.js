/** The lessons' panel: a choice of lesson, its words and buttons, and the results as they come. */

import { byId, html, setText } from "../ui/dom.js";
import { complain } from "../ui/messages.js";
import { chart, table } from "./chart.js";
import { LESSONS } from "./texts.js";

/** @import { Host, Report } from "../host/protocol.js" */
/** @import { Experiment } from "./texts.js" */

/**
 * @param {Report | undefined} report
 * @param {string} description Of the run on show.
 */
function progress(report, description) {
  if (!report) return "Press a button to begin.";
  const trial = `run ${report.trial} of ${report.trials}`;
  return { running: `Measuring ${trial}: ${description}`, done: "Done.", stopped: `Stopped in ${trial}.` }[
    report.status
  ];
}

/**
 * Fills the panel, and returns a function that shows a lesson.
 *
 * @param {Host} host
 * @param {(name: string) => void} onPick
 */
export function setUpLessons(host, onPick) {
  /** @type {Map<string, Report>} The last of each experiment, so that two can be compared. */
  const reports = new Map();
  let lesson = LESSONS[0];
  let experiment = lesson.experiments[0];

  const radios = LESSONS.map((one) => {
    const radio = html("input", { type: "radio", name: "lesson", value: one.name });
    radio.addEventListener("change", () => show(one.name));
    return radio;
  });
  const levels = radios.map((radio, at) => html("label", {}, radio, html("span", {}, LESSONS[at].level)));
  const [heading, words, question] = [html("h2"), html("p"), html("p")];
  const [buttons, figure, numbers] = [html("div", { class: "runs" }), html("div"), html("div")];
  const stop = html("button", { type: "button", class: "quiet" }, html("span", {}, "Stop"));
  const [status, finding] = [html("p", { role: "status" }), html("p", { id: "finding" })];
  const next = html("div", { class: "next" }, html("h3", {}, "Your turn"), question);
  const details = html("details", {}, html("summary", {}, "The numbers"), numbers);
  const statusRow = html("div", { class: "progress" }, status, stop);
  const sheet = html(
    "div",
    { class: "sheet" },
    heading,
    words,
    buttons,
    figure,
    statusRow,
    finding,
    next,
    details,
  );
  byId("lessons").append(html("fieldset", { class: "choices", "aria-label": "Lesson" }, ...levels), sheet);

  function paint() {
    const report = reports.get(experiment.name);
    figure.replaceChildren(chart(experiment, report?.curves ?? []));
    numbers.replaceChildren(table(experiment, report?.curves ?? []));
    details.hidden = !report?.curves.length;
    stop.hidden = report?.status !== "running";
    setText(status, progress(report, host.state?.scene.description));
    setText(finding, report?.status === "done" ? experiment.finding(report.curves) : "");
    [...buttons.children].forEach((button, at) => {
      button.className = lesson.experiments[at] === experiment ? "primary" : "outlined";
    });
  }

  /** @param {Experiment} picked */
  function run(picked) {
    // A finished experiment is shown again at the first press, and repeated at the second.
    const isKept = picked !== experiment && reports.get(picked.name)?.status === "done";
    experiment = picked;
    paint();
    if (!isKept) host.request({ type: "lesson", experiment: picked.name }).catch(complain);
    statusRow.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} [name] */
  function show(name = lesson.name) {
    const found = LESSONS.find((one) => one.name === name);
    if (!found) complain(`There is no such lesson. There are ${LESSONS.map((one) => one.name).join(", ")}.`);
    if (found && found !== lesson) {
      host.send({ type: "lesson", experiment: null });
      [lesson, experiment] = [found, found.experiments[0]];
    }
    for (const radio of radios) radio.checked = radio.value === lesson.name;
    setText(heading, lesson.title);
    setText(words, lesson.words);
    setText(question, lesson.question);
    buttons.replaceChildren(
      ...lesson.experiments.map((one) => {
        const button = html("button", { type: "button" }, one.button);
        button.addEventListener("click", () => run(one));
        return button;
      }),
    );
    paint();
    onPick(lesson.name);
  }

  stop.addEventListener("click", () => host.send({ type: "lesson", experiment: null }));
  host.on("lesson", (report) => {
    reports.set(report.experiment, report);
    paint();
  });
  // A new player carries on with the run, but not with the experiment.
  host.on("connection", () => {
    for (const report of reports.values()) if (report.status === "running") report.status = "stopped";
    paint();
  });
  return show;
}
