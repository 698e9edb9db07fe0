// Bring the panels and labs of a page to life. markup.py writes their HTML.

import {Lab} from "./lab.js";
import {alone} from "./live.js";
import {Panel} from "./panel.js";
import {phone} from "./picture.js";

// A recording is small, so it loads ahead. Python is not, so it waits until it is well in view.
const AHEAD = {rootMargin: "600px"}, WELL_IN_VIEW = {rootMargin: "-20% 0px"};

// On its own page, the picture takes the room that the rest leaves.
function fillTheWindow(live) {
    const {element} = live;
    const rest = () => document.querySelector("main").offsetHeight - live.picture.frame.firstElementChild.clientHeight;
    const fit = () => element.style.setProperty("--below", `${rest() + 8}px`);
    addEventListener("resize", fit);
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(element.querySelector(".neuron-controls"));
    fit();
}

if (phone.matches)
    for (const twin of document.querySelectorAll(".neuron-twin")) twin.parentElement.replaceWith(twin.content);

for (const element of document.querySelectorAll(".neuron-panel")) {
    const {kind} = JSON.parse(element.dataset.panel), recorded = kind === "recorded";
    const live = kind === "lab" ? element.lab = new Lab(element) : element.panel = new Panel(element, recorded);
    // Only once: after a failure, the reader says when to try again.
    let asked = false;
    const load = () => {
        if (!asked) live.draw();
        asked = true;
    };
    new IntersectionObserver(entries => entries.some(each => each.isIntersecting) && load(),
        recorded ? AHEAD : WELL_IN_VIEW).observe(element);
    for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, load);
    addEventListener("pageshow", ({persisted}) => persisted && asked && live.next());  // Python was ended.
    if (live.remembered) live.readAddress();
    if (alone) {
        fillTheWindow(live);
        addEventListener("hashchange", () => live.readAddress());
    }
}
