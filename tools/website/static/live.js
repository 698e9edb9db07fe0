// What a panel and a lab share: loading, one frame at a time, and a way back from a failure.
// A subclass gives `blank()`, an empty message, and `exchange(message)`, which shows its answer.

import {make} from "./controls.js";
import {offerRetry, PATIENCE_MS} from "./python.js";
import {python} from "./sources.js";

export const alone = document.body.classList.contains("neuron-alone");
const SETTLE_MS = 200;  // Browsers limit how often the history may change.

export class Live {
    waiting = null;  // The message for the next frame.

    constructor(element, Source) {
        this.element = element;
        this.about = JSON.parse(element.dataset.panel);
        this.source = new Source(this.about);
        this.status = make("span", {className: "neuron-status", role: "status"});
        this.address = new URL(`../${this.about.page}`, import.meta.url);
        this.link = make("a", {hidden: alone, href: this.address}, "Open on its own");
    }

    // The message for the next frame, to add to.
    next() {
        queueMicrotask(() => this.draw());
        return this.waiting ??= this.blank();
    }

    // Load if need be, then make one frame at a time: what happens meanwhile goes into the next.
    async draw() {
        if (this.drawing) return;
        this.drawing = true;
        try {
            if (!this.source.isOpen) await this.open();
            while (this.waiting) {
                const message = this.waiting;
                this.waiting = null;
                await this.watched(this.exchange(message));
            }
        } catch (error) {
            this.fail(error);
        }
        this.drawing = false;
    }

    async open() {
        this.element.classList.remove("neuron-ready");
        await this.source.open(this.status);
        this.status.replaceChildren();
        this.element.classList.add("neuron-ready");
    }

    // A worker can die without a word, and then its answer never comes.
    async watched(work) {
        const restart = () => {
            python.end();
            setTimeout(() => this.next());
        };
        const timer = setTimeout(() => offerRetry(this.status, "Python does not answer.", restart), PATIENCE_MS);
        await work.finally(() => clearTimeout(timer));
        if (this.status.firstChild) this.status.replaceChildren();
    }

    fail(error) {
        const wasReady = this.element.classList.contains("neuron-ready");
        const words = wasReady ? "Python has stopped." : "This could not load. Check the connection.";
        offerRetry(this.status, words, () => this.next());
        console.warn(error);
    }

    // Keep the settings in the link, and in this page's address or its place in the history.
    remember(settings) {
        this.address.hash = settings;
        this.link.href = this.address;
        clearTimeout(this.rewrite);
        const {hash} = location;
        this.rewrite = setTimeout(() => {
            // An address that the visitor has gone to meanwhile must not be written over.
            if (!alone || location.hash === hash) this.writeHistory(settings);
        }, SETTLE_MS);
    }

    writeHistory(settings) {
        if (alone) history.replaceState(null, "", settings ? `#${settings}` : location.pathname);
        else history.replaceState({...history.state, [this.about.name]: settings}, "");
    }

    // Those settings, when the page is opened, reloaded or come back to.
    get remembered() {
        return alone ? location.hash.slice(1) : history.state?.[this.about.name] ?? "";
    }
}
