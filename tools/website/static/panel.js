// A panel: controls and a pointer, whose frames come from a recording or from Python.
// The page holds all its values, so nothing is lost when Python has to start again.

import {controlFor, make} from "./controls.js";
import {Live} from "./live.js";
import {Picture} from "./picture.js";
import {Player, Recording} from "./sources.js";

const LONG_LABEL = 9;  // Letters. On a phone, a longer one goes above its slider.
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// As many columns as JupyterLab gives so many controls, but three if they come in threes.
function columnsFor(count) {
    if (count <= 3) return 1;
    return count % 3 ? 2 : 3;
}

export class Panel extends Live {
    constructor(element, recorded) {
        super(element, recorded ? Recording : Player);
        this.starts = Object.fromEntries(this.about.controls.map(each => [each.name, each.start]));
        this.values = {};
        this.picture = new Picture(element, this.about, this.point.bind(this));
        this.firstFrame = this.picture.frame.innerHTML;
        if (this.about.touch?.size) this.picture.listen(this.about.touch);
        this.addControls();
        this.show(this.starts);
    }

    addControls() {
        const {controls, clear} = this.about, shown = controls.filter(each => each.kind !== "held");
        this.controls = new Map(controls.map(
            about => [about.name, controlFor(about, value => this.set({[about.name]: value}))]));
        const elements = shown.map(({name}) => this.controls.get(name).element);
        const grid = make("div", {className: "neuron-grid"}, ...elements);
        const longest = Math.max(0, ...shown.map(each => each.label.length));
        grid.classList.toggle("neuron-long-labels", longest > LONG_LABEL);
        grid.style.setProperty("--label", `${longest}ch`);
        grid.style.setProperty("--most", columnsFor(shown.length));
        const button = (label, onclick) => make("button", {type: "button", onclick}, label);
        const reset = button("Reset", () => this.jump(this.starts, this.firstFrame));
        const foot = make("div", {className: "neuron-foot"}, reset, this.status, this.link);
        if (clear) foot.prepend(button("Clear", () => this.jump(clear.values, clear.frame)));
        this.element.querySelector(".neuron-controls").append(grid, foot);
    }

    // Put values on the controls, and into the panel's address.
    show(values) {
        Object.assign(this.values, values);
        for (const [name, value] of Object.entries(values)) this.controls.get(name).show(value);
        const settings = [...this.controls]
            .filter(([name]) => !same(this.values[name], this.starts[name]))
            .map(([name, control]) => [name, control.write(this.values[name])]);
        this.remember(String(new URLSearchParams(settings)));
    }

    readAddress() {
        const settings = [...new URLSearchParams(this.remembered)]
            .map(([name, text]) => [name, this.controls.get(name)?.read(text)])
            .filter(([, value]) => value !== undefined);
        this.set({...this.starts, ...Object.fromEntries(settings)});
    }

    set(values) {
        this.show(values);
        Object.assign(this.next().values, values);
        this.element.classList.toggle("neuron-behind", !this.source.isOpen);
    }

    // For Clear and Reset, which also drop a waiting drag. `frame` serves until the panel has loaded.
    jump(values, frame) {
        this.set(values);
        this.next().pointer = [];
        this.picture.dry();
        if (this.source.isOpen) return;
        this.picture.paint(frame);
        this.element.classList.remove("neuron-behind");
    }

    point(kind, points) {
        const events = this.next().pointer, last = events.at(-1);
        if (kind === last?.[0] && kind === "drag") last[1].push(...points);
        else if (kind === last?.[0] && kind === "hover") last[1] = points;
        else events.push([kind, points]);
    }

    blank() {
        return {values: {}, pointer: []};
    }

    async exchange({pointer}) {
        const {html, background, values = {}} = await this.source.answer({values: this.values, pointer});
        // What the reader has set meanwhile is newer than what the drag has set.
        this.show({...values, ...this.waiting?.values});
        this.picture.paint(html, background);
        this.element.classList.remove("neuron-behind");
        if (!this.waiting) this.picture.dry();
    }
}
