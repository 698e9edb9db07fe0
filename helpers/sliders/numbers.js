// The numbers of a slider: clean steps, and typed values that are used exactly. No widget is needed.
// A `range` is {min, max, step, whole, base}. With a base, min, max and step are powers of it.

const tidy = number => Number(number.toPrecision(12)) + 0;
const decimals = number => tidy(number).toFixed(14).replace(/0+$/, "").split(".")[1].length;
const ends = ({min, max, base}) => [min, max].map(end => base ? tidy(base ** end) : end);

export function fromHandle(position, range) {
    const {min, max, step, base} = range, [low, high] = ends(range);
    if (position <= min) return low;
    if (position >= max) return high;
    const digits = Math.max(3, Math.ceil(1 - Math.log10(step)));
    const places = Math.max(decimals(step), decimals(min) < 7 ? decimals(min) : 0);
    const clean = base ? (base ** position).toPrecision(digits)
        : step < 1e-13 ? position.toPrecision(12) : position.toFixed(places);
    return Math.min(high, Math.max(low, Number(clean))) + 0;
}

function read(text) {
    const plain = text.trim().replace(/[−–]/g, "-").replace(/^([+-]) +/, "$1").replace(",", ".");
    return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) + 0 : NaN;
}

// NaN for anything but a number in the range.
export function fromText(text, range) {
    const {step, whole} = range, [low, high] = ends(range), number = read(text);
    // Where only whole numbers fit, 1,000 is more likely a thousand than one.
    if (!(low <= number && number <= high) || (whole && /[1-9]\d*[.,]\d{3}\s*$/.test(text))) return NaN;
    if (!whole) return number;
    return Math.min(high, low + step * Math.round((number - low) / step));
}

// `usual` is the value in the slider's own format, which may have too few digits.
export function toText(value, usual) {
    const exact = read(usual) === tidy(value) || Number.isNaN(read(usual));
    return exact ? usual : String(tidy(value)).replace("-", "−");
}

const REFUSAL_MS = 5000;

// Say beside the box what it takes. The box's parent must be positioned.
export function refuse(box, range) {
    const flash = {background: "#D55E00", color: "white"}, words = document.createElement("span");
    const [low, high] = ends(range).map(end => String(tidy(end)).replace("-", "−"));
    box.animate([flash, flash, {}], 1200);
    box.parentElement.querySelector(".neuron-refusal")?.remove();
    words.className = "neuron-refusal";
    words.setAttribute("role", "alert");
    words.style.right = `${box.parentElement.clientWidth - box.offsetLeft + 4}px`;
    words.textContent = `Type a ${range.whole ? "whole " : ""}number from ${low} to ${high}.`;
    box.after(words);
    setTimeout(() => words.remove(), REFUSAL_MS);
    for (const type of ["input", "pointerdown"])
        box.parentElement.addEventListener(type, () => words.remove(), {once: true, capture: true});
}
