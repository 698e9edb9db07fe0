// A result stays covered until the reader opens the Predict's answer, scrolls past it, or asks.
// A panel's controls stay in sight, since the question may name them. Using one lifts the cover.

import {make} from "./controls.js";

const marks = [...document.querySelectorAll(".neuron-predict, details:not(.hide), .tag_result")];
const predictions = [];
for (const mark of marks) {
    if (mark.matches(".neuron-predict")) predictions.push({question: mark.closest("p"), covered: []});
    else if (mark.matches(".tag_result")) predictions.at(-1).covered.push(mark.querySelector(".cell_output"));
    else if (predictions.length && !mark.closest(".cell")) predictions.at(-1).answer ??= mark;
}

for (const {question, answer, covered} of predictions) {
    const uncover = () => covered.forEach(output => {
        const cover = output.querySelector(".neuron-cover");
        if (cover && cover === document.activeElement) {
            output.tabIndex = -1;
            output.focus({preventScroll: true});
        }
        cover?.remove();
        output.classList.remove("neuron-covered");
    });
    for (const output of covered) {
        output.prepend(make("button", {type: "button", className: "neuron-cover"},
            make("span", {}, "Make your prediction, then click to see")));
        output.classList.add("neuron-covered");
        for (const type of ["click", "input"]) output.addEventListener(type, uncover, {once: true});
    }
    answer?.addEventListener("toggle", uncover);
    // The root reaches far below the window, so this reports even a jump past the question.
    new IntersectionObserver(entries => entries.at(-1).isIntersecting || uncover(),
        {rootMargin: "0px 0px 1000000px 0px"}).observe(question);
}
