// A view of a lab. in_browser/lab.py says what to show, and hears what the learner does.

import {controlFor, make} from "./controls.js";
import {alone, Live} from "./live.js";
import {phone, Picture} from "./picture.js";
import {parcelOfJson} from "./python.js";
import {Player} from "./sources.js";

const FRAME_MS = 15;  // A little quicker than the screen, so that few of its refreshes find no frame.
const IDLE_MS = 1000;  // A lab that has rested so long is saved, in case Python has to start again.

export class Lab extends Live {
    controls = new Map();
    running = false;
    #inView = false;
    #lastFrame = 0;

    constructor(element) {
        super(element, Player);
        this.picture = new Picture(element, this.about, (kind, points) => this.point(kind, points.at(-1)));
        this.firstFrames = {wide: this.picture.frame.innerHTML, narrow: element.querySelector("template").innerHTML};
        this.addControls();
        this.show(this.about.start);
        this.fit();
        phone.addEventListener("change", () => this.fit());
        new IntersectionObserver(entries => {
            this.#inView = entries.at(-1).isIntersecting;
            this.goOn();
        }).observe(element);
        document.addEventListener("visibilitychange", () => this.goOn());
    }

    addControls() {
        this.above = make("div", {className: "neuron-above"});
        this.below = make("div");
        this.buttons = make("span");
        this.message = make("pre", {className: "neuron-message", role: "status", tabIndex: 0});
        this.copyButton = make("button", {type: "button", onclick: () => this.copyCall()});
        const foot = make("div", {className: "neuron-foot"}, this.buttons, this.copyButton, this.link);
        this.picture.whole.before(this.above, this.status);
        this.element.querySelector(".neuron-controls").append(this.below, this.message, foot);
    }

    // A phone gets the picture's three parts under each other.
    fit() {
        this.picture.frame.style.removeProperty("--caption-room");
        if (this.firstFrames) this.paint(this.firstFrames[phone.matches ? "narrow" : "wide"]);
        else this.next();
    }

    paint(html) {
        this.picture.paint(html);
        const [, , ...size] = this.picture.frame.firstElementChild.getAttribute("viewBox").split(" ").map(Number);
        if (String(size) !== this.size) this.picture.listen({drag: true, hover: true, size, pads: []});
        this.size = String(size);
    }

    show({rows, message, call, address}) {
        this.showControls(rows);
        if (this.message.textContent !== message.text) this.message.textContent = message.text;
        this.message.dataset.tone = message.tone;
        this.call = call;
        Object.assign(this.copyButton, {hidden: !call, textContent: "Copy the call"});
        if (address !== null) this.remember(address);
    }

    // Only a control whose look has changed is made anew, so the others keep the focus and a drag.
    showControls(rows) {
        const names = String(rows.flat().map(about => about.name));
        if (names !== this.names) this.layOut(rows);
        this.names = names;
        const pending = new Set(this.waiting?.actions.map(([, name]) => name));
        for (const {value, label, visible, enabled, width, ...about} of rows.flat()) {
            const slot = this.controls.get(about.name), look = JSON.stringify(about);
            if (look !== slot.look) {
                const hadFocus = slot.element.contains(document.activeElement);
                slot.control = controlFor({...about, label}, chosen => this.act(about, chosen));
                slot.element.replaceChildren(slot.control.element);
                slot.look = look;
                if (hadFocus) slot.element.querySelector("input, select").focus();
            }
            if (!pending.has(about.name)) slot.control.show(about.kind === "button" ? label : value);
            Object.assign(slot.element, {hidden: !visible, disabled: !enabled});
        }
    }

    layOut(rows) {
        this.controls.clear();
        const [top, ...others] = rows.map(row => make("div", {className: "neuron-row"}, ...row.map(about => {
            const element = make("fieldset", {className: `neuron-${about.kind}-slot`, role: "none"});
            element.style.setProperty("--least", `${about.width}px`);
            this.controls.set(about.name, {element});
            return element;
        })));
        this.above.replaceChildren(top);
        this.buttons.replaceChildren(others.pop());
        this.below.replaceChildren(...others);
    }

    act({name, kind}, value) {
        const {actions} = this.next(), isButton = kind === "button";
        // Of a drag only the newest value counts. So does one press of many, while Python loads.
        if (actions.at(-1)?.[1] === name && !(isButton && this.source.isOpen)) actions.pop();
        actions.push(isButton ? ["press", name] : ["set", name, value]);
        if (!isButton) this.controls.get(name).control.show(value);
    }

    point(kind, place) {
        if (kind === "drag") return;
        const {actions} = this.next();
        if (kind === "hover" && actions.at(-1)?.[1] === "hover") actions.pop();
        actions.push(["point", kind, ...place]);
    }

    readAddress() {
        if (!alone) return;  // In a chapter, the text describes the lab that its cell makes.
        this.next().actions = [["open", this.remembered]];
        this.element.classList.toggle("neuron-behind", Boolean(this.remembered));
        const target = new URLSearchParams(this.remembered).get("target");
        if (this.firstFrames && Object.hasOwn(this.about.previews ?? {}, target)) this.preview(target).catch(console.warn);
    }

    // Until Python has read the address, show the usual start for its target.
    async preview(target) {
        const frames = await parcelOfJson(this.about.previews[target]);
        if (!this.firstFrames) return;
        this.firstFrames = frames;
        this.fit();
        this.element.classList.add("neuron-preview");
    }

    writeHistory(settings) {
        // While an address waits for Python, the one on show is not yet the lab's.
        if (alone && !this.firstFrames) super.writeHistory(settings);
    }

    blank() {
        return {actions: []};
    }

    get training() {
        return this.running && this.#inView && !document.hidden;
    }

    goOn() {
        if (this.training) this.next();
    }

    async exchange({actions}) {
        const early = this.#lastFrame + FRAME_MS - performance.now();
        if (this.training && early > 1) await new Promise(resolve => setTimeout(resolve, early));
        this.#lastFrame = Math.max(this.#lastFrame + FRAME_MS, performance.now() - FRAME_MS);
        const {html, running, state} = await this.source.answer(
            {actions, narrow: phone.matches, tick: this.training});
        Object.assign(this, {running, firstFrames: null});
        if (state) this.show(state);
        this.goOn();
        // Python starts on the next frame before the page lays this one out.
        if (!this.unpainted) requestAnimationFrame(() => this.paintNewest());
        this.unpainted = html;
        clearTimeout(this.idle);
        this.idle = setTimeout(() => this.source.isOpen && this.source.save().catch(console.warn), IDLE_MS);
    }

    paintNewest() {
        this.paint(this.unpainted);
        this.unpainted = null;
        if (!this.waiting?.actions.some(([kind]) => kind === "open"))
            this.element.classList.remove("neuron-behind", "neuron-preview");
    }

    // The lab as it is now, pickled, for an exercise's judge.
    async copy() {
        if (this.source.isOpen) await this.source.save();
        return this.source.saved();
    }

    // The newer way to the clipboard is missing on a site without https, as in a classroom.
    copyCall() {
        this.message.textContent = this.call;
        this.message.dataset.tone = "plain";
        getSelection().selectAllChildren(this.message);
        if (document.execCommand("copy")) this.copyButton.textContent = "Copied";
    }
}
