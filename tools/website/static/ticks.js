// A visitor's answers and ticks, kept in this browser, and the table that shows the ticks.
// Each has a key of its own, so that two tabs cannot undo each other's.

import {make} from "./controls.js";

// Other sites may share this host, and so its storage.
const PREFIX = `neuron-lessons ${new URL("..", import.meta.url).pathname} `;
export const MARKS = {passed: "✔ passed", tried: "○ tried"};

// A browser may refuse storage, and then the exercises work without it.
export function stored(kind, name) {
    try {
        return localStorage.getItem(`${PREFIX}${kind} ${name}`);
    } catch {
        return null;
    }
}

export function store(kind, name, text) {
    try {
        if (text === null) localStorage.removeItem(`${PREFIX}${kind} ${name}`);
        else localStorage.setItem(`${PREFIX}${kind} ${name}`, text);
        return true;
    } catch {
        return false;
    }
}

// Another tab, or a later page of this one, may have changed what is stored.
export function followStorage(show) {
    show();
    for (const type of ["storage", "pageshow", "neuron-ticks"]) addEventListener(type, show);
}

export function recordTick(name, passed) {
    if (passed || !stored("tick", name)) store("tick", name, passed ? "passed" : "tried");
    dispatchEvent(new Event("neuron-ticks"));
}

for (const table of document.querySelectorAll(".neuron-ticks")) {
    const cells = [...table.querySelectorAll("[data-tick]")];
    const names = cells.map(cell => cell.dataset.tick), tick = name => stored("tick", name);
    followStorage(() => {
        for (const cell of cells) {
            cell.textContent = MARKS[tick(cell.dataset.tick)] ?? "not tried";
            cell.classList.toggle("neuron-passed", tick(cell.dataset.tick) === "passed");
        }
        const passed = names.filter(name => tick(name) === "passed").length;
        table.firstElementChild.textContent =
            `You have passed ${passed} of the ${names.length} exercises that run in a browser.`;
    });
    table.querySelector("[name=download]").onclick = () => {
        const format = Number(table.dataset.format);
        const lines = names.filter(tick).map(
            exercise => `${JSON.stringify({format, exercise, passed: tick(exercise) === "passed"})}\n`);
        const href = URL.createObjectURL(new Blob(lines, {type: "application/octet-stream"}));
        make("a", {href, download: table.dataset.file}).click();
    };
    table.querySelector("[name=forget]").onclick = () => {
        if (!confirm("Remove all your answers and ticks from this browser?")) return;
        for (const name of names) for (const kind of ["answer", "tick"]) store(kind, name, null);
        dispatchEvent(new Event("neuron-ticks"));
    };
}
