// A panel's or a lab's picture: paint frames into it, and report the pointer on it.

import {make} from "./controls.js";
import {watchPointer} from "./pointer.js";

export const phone = matchMedia("screen and (max-width: 600px)");  // As in live.css.

export class Picture {
    #pointers = [];
    #listening = new AbortController();

    // On a phone, `pieces` of the whole `size` are shown one after another; see panels/pieces.py.
    constructor(element, {size, pieces = []}, report) {
        Object.assign(this, {element, report});
        this.whole = element.querySelector(".neuron-picture");
        this.frame = this.whole.querySelector(".neuron-overlay > div");
        this.copies = [];
        if (!pieces.length) return;
        const row = moves => make("div", {className: "neuron-pieces"},
            ...pieces.filter(each => each.moves === moves).map(each => this.#cut(each, size)));
        this.whole.before(row(false), row(true));  // The legend, then the axes.
        phone.addEventListener("change", () => this.#copy());
        this.#copy();
    }

    #cut({box: [left, top, width, height], moves}, [wholeWidth]) {
        const copy = this.whole.cloneNode(true), piece = make("div", {className: "neuron-piece"}, copy);
        piece.style.cssText = `--points: ${width}; aspect-ratio: ${width} / ${height}`;
        const percent = points => `${100 * points / width}%`;
        copy.style.cssText = `width: ${percent(wholeWidth)}; margin: ${percent(-top)} 0 0 ${percent(-left)}`;
        copy.querySelector("img").loading = "eager";  // A lazy one that is cut off may never load.
        if (moves) this.copies.push(copy.querySelector(".neuron-overlay > div"));
        else copy.querySelector(".neuron-overlay").remove();
        piece.ariaHidden = String(!moves || this.copies.length > 1);  // One description is enough.
        return piece;
    }

    #copy() {
        if (!phone.matches) return;
        for (const copy of this.copies) copy.replaceChildren(this.frame.firstElementChild.cloneNode(true));
    }

    // `touch` is as for watchPointer, and takes the place of any earlier one.
    listen(touch) {
        this.#listening.abort();
        this.#listening = new AbortController();
        this.#pointers = [this.frame, ...this.copies].map(
            frame => watchPointer(frame.parentElement, touch, this.report, this.#listening.signal));
    }

    // Take away the ink that was shown ahead of the frames.
    dry() {
        for (const pointer of this.#pointers) pointer.dry();
    }

    paint(html, background) {
        if (background)
            for (const image of this.element.querySelectorAll("img"))
                if (image.src !== background) image.src = background;
        this.frame.innerHTML = html;
        this.#copy();
        // A caption that has once wrapped keeps its room, so that no slider jumps under the hand.
        const caption = this.frame.lastElementChild;
        requestAnimationFrame(() => caption.isConnected
            && this.frame.style.setProperty("--caption-room", `${caption.offsetHeight}px`));
    }
}
