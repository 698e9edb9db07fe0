// The browser's own inputs, for the controls that panels/controls.py describes.
// Each maker gets `set`, to report a new value, and returns its parts and `show(value)`.

import {fromHandle, fromText, refuse, toText} from "./numbers.js";

export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

// Coming Back, a browser would otherwise put old values into the controls, and tell no script.
const input = (type, properties) => make("input", {type, autocomplete: "off", ...properties});

function textBox(properties) {
    const box = input("text", {spellcheck: false, autocapitalize: "off", ...properties});
    box.setAttribute("autocorrect", "off");
    return box;
}

// What is typed replaces the number. WebKit's click would drop a selection that is made on focus.
function numberBox(ariaLabel) {
    const box = textBox({ariaLabel, className: "neuron-number", onfocus: () => box.select()});
    box.onmousedown = event => {
        event.preventDefault();
        box.focus();
        box.select();
    };
    return box;
}

// Report a box's text on Enter or on leaving it. Gives `show`, which leaves half-typed text alone.
function whenEntered(box, report) {
    let typing = false, shown = "";
    const show = text => {
        shown = text;
        if (!typing && box.value !== text) box.value = text;
    };
    const finish = keep => {
        if (!typing) return;
        typing = false;
        if (keep) report(box.value);
        else show(shown);
    };
    box.oninput = () => typing = true;
    box.onblur = () => finish(true);
    box.addEventListener("keydown", ({key}) => ["Enter", "Escape"].includes(key) && finish(key === "Enter"));
    return show;
}

function formatted(value, format) {
    const [, digits, style] = format.match(/\.(\d+)([fg])/) ?? [, 0, "f"];
    const usual = style === "f" ? value.toFixed(digits) : String(Number(value.toPrecision(digits)));
    return toText(value, usual.replace(/^-/, "−"));
}

const nearest = (stops, number) => stops.reduce(
    (best, stop, index) => Math.abs(stop - number) < Math.abs(stops[best] - number) ? index : best, 0);

// The track counts steps from 0. With `stops` or `names`, that count is the value itself.
function slider({label, range, format, stops, names}, set) {
    const listed = stops ?? names, {min, max, step, base} = range ?? {};
    const last = listed ? listed.length - 1 : Math.ceil((max - min) / step - 1e-6);
    const track = input("range", {min: 0, max: last, ariaLabel: label});
    const box = range ? numberBox(`${label}, as a number`) : make("span", {className: "neuron-number"});
    let current;
    const read = typed => {
        const number = fromText(typed, range);
        return !stops || Number.isNaN(number) ? number : nearest(stops, number);
    };
    const take = typed => {
        const value = read(typed);
        if (Number.isNaN(value)) refuse(box, range);
        set(Number.isNaN(value) ? current : value);
    };
    const showText = range ? whenEntered(box, take) : text => box.textContent = text;
    const show = value => {
        const power = base ? Math.log(value) / Math.log(base) : value;
        track.value = listed ? value : Math.round((power - min) / step);
        showText(track.ariaValueText = names?.[value] ?? formatted(stops ? stops[value] : value, format));
        current = value;
    };
    track.oninput = () => set(listed ? +track.value : fromHandle(min + track.value * step, range));
    return {parts: [track, box], show, read: range && read, write: stops && (i => stops[i])};
}

// A slider without a number.
function track({label, range: {min, max, step}}, set) {
    const made = input("range", {min, max, step, ariaLabel: label, oninput: () => set(+made.value)});
    return {parts: [made], show: value => made.value = value};
}

function menu({label, names}, set) {
    const options = names.map(name => make("option", {}, name));
    const list = make("select", {ariaLabel: label, onchange: () => set(list.selectedIndex)}, ...options);
    list.autocomplete = "off";
    return {parts: [list], show: index => list.selectedIndex = index};
}

function tick({label}, set) {
    const box = input("checkbox", {ariaLabel: label, onchange: () => set(box.checked)});
    const read = text => ({true: true, false: false})[text];
    return {parts: [box], show: value => box.checked = value, read};
}

function text({label}, set) {
    const box = textBox({ariaLabel: label, oninput: () => set(box.value)});
    return {parts: [box], show: value => box.value === value || (box.value = value), read: String};
}

// A box whose text counts only once it is entered.
function entry({label, tip, isNumber}, set) {
    const box = isNumber ? numberBox(label) : textBox({ariaLabel: label || "formula", placeholder: tip});
    return {parts: [box], show: whenEntered(box, set)};
}

function button({tip}, set) {
    const made = make("button", {type: "button", title: tip, onclick: () => set()});
    return {parts: [made], show: label => made.textContent === label || (made.textContent = label)};
}

// A value that only the pointer sets, such as a drawing.
function held() {
    const read = text => {
        try {
            return JSON.parse(text);
        } catch {
            return NaN;
        }
    };
    return {parts: [], show() {}, read, write: JSON.stringify};
}

function pixels({label, names, columns}, set) {
    const onchange = () => set(boxes.map(box => Number(box.checked)));
    const boxes = names.map(ariaLabel => input("checkbox", {ariaLabel, onchange}));
    const grid = make("div", {className: "neuron-pixels", role: "group", ariaLabel: label}, ...boxes);
    grid.style.setProperty("--columns", columns);
    return {
        parts: [grid],
        show: value => boxes.forEach((box, index) => box.checked = value[index]),
        read: text => RegExp(`^[01]{${boxes.length}}$`).test(text) ? [...text].map(Number) : NaN,
        write: value => value.join(""),
    };
}

// `write` and `read` take a value to and from its text in an address; `read` gives undefined for
// a text that does not fit.
export function controlFor(about, set) {
    const makers = {slider, track, menu, tick, text, entry, button, held, pixels};
    const made = makers[about.kind](about, set), {names} = about;
    const read = made.read ?? (text => names.includes(text) ? names.indexOf(text) : NaN);
    const label = make("span", {className: "neuron-label", ariaHidden: "true"}, about.label);
    const parts = about.kind === "button" ? made.parts : [label, ...made.parts];
    const tag = about.kind === "tick" ? "label" : "div";  // A finger may miss the small box.
    return {
        element: make(tag, {className: `neuron-control neuron-${about.kind}-row`}, ...parts),
        show: made.show,
        write: made.write ?? (value => String(made.read ? value : names[value])),
        read: text => Number.isNaN(read(text)) ? undefined : read(text),
    };
}
