// Python in a worker of its own, so the page never waits for it. worker.js is the other end.

import {make} from "./controls.js";

export const PATIENCE_MS = 20_000;  // After so long without any sign of life, a wait has stalled.

export function offerRetry(status, words, retry) {
    status.replaceChildren(`${words} `, make("button", {type: "button", onclick: retry}, "Try again"));
}

// The unpacked bytes of a file that the build has put in panels/. It fails if it stalls.
export async function parcel(name) {
    const stall = new AbortController();
    let timer = setTimeout(() => stall.abort(), PATIENCE_MS);
    const watch = new TransformStream({transform(chunk, next) {
        clearTimeout(timer);
        timer = setTimeout(() => stall.abort(), PATIENCE_MS);
        next.enqueue(chunk);
    }});
    const response = await fetch(new URL(`../panels/${name}.bin`, import.meta.url), {signal: stall.signal});
    if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
    const bytes = response.body.pipeThrough(watch).pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(bytes).arrayBuffer());
}

export const parcelOfJson = async name => JSON.parse(new TextDecoder().decode(await parcel(name)));

export class Python {
    running = false;
    starts = 0;  // When this has changed, whatever Python held is gone.
    #worker = null;
    #share = 0;  // Of the download.
    #stallTimer;
    #waiting = [];  // For the start: each a `status` element and a `resolve`.
    #calls = [];  // Unanswered ones, the oldest first.

    constructor() {
        // WebKit would keep the workers of earlier pages, at 300 MB each.
        addEventListener("pagehide", () => this.end());
        addEventListener("pageshow", ({persisted}) => persisted && this.#waiting.length && this.#launch());
    }

    // Resolves once Python runs. Until then `status` shows the progress, or offers to try again.
    async start(status) {
        if (this.running) return;
        await new Promise(resolve => {
            this.#waiting.push({status, resolve});
            if (this.#worker) this.#showProgress();
            else this.#launch();
        });
    }

    // Call "module.function" with strings, numbers or bytes. It may give a string or bytes.
    // After a rejection, `running` tells an exception from Python's end.
    call(name, ...values) {
        return new Promise((resolve, reject) => {
            if (!this.running) return reject(new Error("Python is not running."));
            this.#calls.push({resolve, reject});
            this.#worker.postMessage({name, values});
        });
    }

    end() {
        clearTimeout(this.#stallTimer);
        this.#worker?.terminate();
        this.#worker = null;
        this.running = false;
        for (const {reject} of this.#calls.splice(0)) reject(new Error("Python has stopped."));
    }

    #launch() {
        this.end();
        const worker = new Worker(new URL("worker.js", import.meta.url), {type: "module"});
        worker.onmessage = ({data}) => worker === this.#worker && this.#hear(data);
        worker.onerror = () => worker === this.#worker && this.#fail();
        this.#worker = worker;
        this.#hear({share: 0});
    }

    #hear({share, ready, died, error, result}) {
        if (died) {
            console.error(died);
            this.#fail();
        } else if (share !== undefined) {
            this.#share = share;
            if (!this.running) this.#showProgress();
        } else if (ready) {
            clearTimeout(this.#stallTimer);
            this.running = true;
            this.starts += 1;
            for (const {status, resolve} of this.#waiting.splice(0)) {
                status.replaceChildren();
                resolve();
            }
        } else if (error) {
            this.#calls.shift().reject(new Error(error));
        } else {
            this.#calls.shift().resolve(result);
        }
    }

    #showProgress() {
        for (const {status} of this.#waiting) {
            if (!status.querySelector("progress"))
                status.replaceChildren("Loading Python… ", make("progress", {ariaLabel: "Loading Python"}));
            const bar = status.querySelector("progress");
            if (this.#share < 1) bar.value = this.#share;
            else bar.removeAttribute("value");  // It has arrived, and needs some seconds to start.
        }
        // The worker goes on meanwhile, so a load that is only slow takes this back.
        clearTimeout(this.#stallTimer);
        this.#stallTimer = setTimeout(() => this.#offer("Loading Python has stalled."), PATIENCE_MS);
    }

    #fail() {
        this.end();
        this.#offer("Python could not load.");
    }

    #offer(words) {
        for (const {status} of this.#waiting)
            offerRetry(status, `${words} Check the connection.`, () => this.#launch());
    }
}
