// Where frames come from. A source can `open(status)`, and while it `isOpen` it can `answer`
// a message from a panel or a lab with the next frame.

import {parcel, parcelOfJson, Python} from "./python.js";

export const python = new Python();  // One for all the panels and labs of a page.
const PLAYERS = "tools.website.in_browser.players";
const films = [];

// The place of a control's value among all its values, and their count, as in recording.py.
function place({kind, stops, names}, value) {
    if (kind === "held") return [0, 1];
    if (kind === "tick") return [Number(value), 2];
    if (kind === "pixels")
        return [value.reduceRight((sum, pixel) => 2 * sum + pixel, 0), 2 ** value.length];
    return [value, (stops ?? names).length];
}

export class Recording {
    isOpen = false;

    constructor({name, controls}) {
        Object.assign(this, {name, controls});
    }

    async open(status) {
        status.textContent = "Loading…";
        const download = parcelOfJson(this.name);
        films.push(download);
        this.film = await download;
        this.backgrounds = this.film.backgrounds.map(
            picture => URL.createObjectURL(new Blob([picture], {type: "image/svg+xml"})));
        this.isOpen = true;
    }

    async answer({values}) {
        const places = this.controls.map(control => place(control, values[control.name]));
        const [frame, background] = this.film.shots[places.reduce((sum, [at, of]) => sum * of + at, 0)];
        return {html: this.film.frames[frame], background: this.backgrounds[background]};
    }
}

// A panel's or a lab's player in Python. `open` also brings it back after Python has stopped.
export class Player {
    #openedAt = null;

    constructor({name}) {
        this.name = name;
    }

    get isOpen() {
        return python.running && this.#openedAt === python.starts;
    }

    async open(status) {
        status.textContent = "Loading…";
        await Promise.allSettled(films);  // On a slow line, Python would hold the recordings up.
        await python.start(status);
        status.textContent = "Loading…";
        await python.call(`${PLAYERS}.open_parcel`, this.name, await this.saved());
        this.#openedAt = python.starts;
    }

    async answer(message) {
        return JSON.parse(await python.call(`${PLAYERS}.answer`, this.name, JSON.stringify(message)));
    }

    // From now on, open it as it is now.
    async save() {
        this.parcel = await python.call(`${PLAYERS}.save`, this.name);
    }

    async saved() {
        return this.parcel ??= await parcel(this.name);
    }
}
