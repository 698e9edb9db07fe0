// Check the answers in a page's exercise boxes. boxes.py writes their HTML.
// Answers run in a Python of their own, so ending an endless loop leaves panels and labs alone.

import {make} from "./controls.js";
import {Editor} from "./editor.js";
import {parcel, Python} from "./python.js";
import {followStorage, MARKS, recordTick, store, stored} from "./ticks.js";

const ANSWERS = "tools.website.in_browser.answers";
const SECONDS = 6;  // With the time that Python may first need to load, that stays within ten.
const PATIENT_SECONDS = 60;
const python = new Python(), parcels = new Map();
let queue = Promise.resolve();  // One check at a time, so that each is timed on its own.

async function download(name) {
    if (!parcels.has(name)) parcels.set(name, await parcel(name));
    return parcels.get(name);
}

// The name and a copy of each lab of this page that the code names.
async function labsIn(code) {
    const words = new Set(code.match(/\w+/g)), found = [];
    for (const element of document.querySelectorAll(".neuron-lab[data-variable]"))
        for (const name of element.dataset.variable.split(" ").filter(each => words.has(each)))
            found.push(name, await element.lab.copy());
    return found;
}

class Exercise {
    constructor(element) {
        this.name = element.id;
        this.box = element.querySelector("textarea");
        this.printed = element.querySelector(".neuron-printed");
        this.verdict = element.querySelector(".neuron-verdict");
        this.button = element.querySelector("[name=check]");
        const {box} = this, editor = new Editor(box), tick = element.querySelector(".neuron-tick");
        followStorage(() => {
            tick.textContent = MARKS[stored("tick", this.name)] ?? "";
            if (this.unsaved) return;
            const answer = stored("answer", this.name) ?? box.defaultValue;
            if (answer !== box.value) box.value = answer;
            editor.tidy();
        });
        box.addEventListener("input", () => {
            this.unsaved = !store("answer", this.name, box.value === box.defaultValue ? null : box.value);
            if (this.unsaved) tick.textContent = "This browser will not keep your answer.";
        });
        box.addEventListener("focus", () => python.start(make("span")));  // It loads while they type.
        box.addEventListener("keydown", event => {
            if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            this.check(SECONDS);
        });
        const actions = {
            check: () => this.check(SECONDS),
            indent: () => editor.indent(),
            outdent: () => editor.outdent(),
            again: () => box.value !== box.defaultValue && confirm("Replace your answer with the blank one?")
                && editor.replace(0, box.value.length, box.defaultValue),
        };
        for (const [name, action] of Object.entries(actions))
            element.querySelector(`[name=${name}]`).onclick = action;
    }

    say(status, text, ...more) {
        this.verdict.dataset.status = status;
        this.verdict.replaceChildren(make("b", {}, `${status}.`), ` ${text} `, ...more);
    }

    check(seconds) {
        if (this.button.ariaDisabled) return;
        this.button.ariaDisabled = "true";  // A button that is really disabled loses the focus.
        this.printed.hidden = true;
        this.verdict.removeAttribute("data-status");
        this.verdict.textContent = "Checking…";
        const code = this.box.value;
        queue = queue.then(() => this.run(code, seconds)).catch(error => {
            this.say("Not checked", "The exercise could not load. Check the connection, and try again.");
            console.error(error);
        }).finally(() => this.button.ariaDisabled = null);
    }

    async run(code, seconds) {
        await python.start(this.verdict);
        this.verdict.textContent = "Checking…";
        const [task, data] = await Promise.all([`answer-${this.name}`, "answer-data"].map(download));
        await python.call(`${ANSWERS}.add_data`, data);
        const labs = await labsIn(code);
        let tooSlow = false, said;
        const timer = setTimeout(() => {
            tooSlow = true;
            python.end();
        }, 1000 * seconds);
        try {
            said = JSON.parse(await python.call(`${ANSWERS}.check`, task, code, ...labs));
        } catch {
            python.end();
            if (tooSlow) return this.stopped(seconds);
            return this.say("Stopped", "Your code made Python crash. It may have used up the memory.");
        } finally {
            clearTimeout(timer);
        }
        this.printed.textContent = said.printed;
        this.printed.hidden = !said.printed;
        this.say(said.status, said.text);
        if (said.status === "Not yet" && stored("tick", this.name) === "passed")
            this.verdict.append(make("div", {}, "You passed this exercise earlier, and that tick stays."));
        if (said.status !== "Not tried yet") recordTick(this.name, said.status === "Right");
    }

    stopped(seconds) {
        const text = `Your code was still running after ${seconds} seconds. Does it have a loop that never ends?`;
        if (seconds === PATIENT_SECONDS) return this.say("Stopped", text);
        const onclick = () => {
            this.button.focus();
            this.check(PATIENT_SECONDS);
        };
        this.say("Stopped", text, make("button", {type: "button", onclick}, "No: give it a minute"));
    }
}

for (const element of document.querySelectorAll(".neuron-exercise")) new Exercise(element);
