// The widget of page.py: it shows frames, and sends what the sliders and the pointer do.

// A stock slider sends a value only when the kernel has answered the last, so it gets one frame for
// each round trip. This keeps several in flight, and beyond that holds back all but the newest.
const FEWEST_IN_FLIGHT = 2, MOST_IN_FLIGHT = 12, PATIENCE_MS = 3000;

// Each message would swap the tab's icon to busy and back, which costs frames. JupyterLab finds that
// icon by its class, so the class goes while messages flow.
let iconTimer;
function send(model, message) {
    const swappable = on => document.querySelector("link.idle")?.classList.toggle("favicon", on);
    if (document.querySelector("link[rel=icon].idle")) swappable(false);
    clearTimeout(iconTimer);
    iconTimer = setTimeout(swappable, 500, true);
    model.send(message);
}

function openOutbox(model) {
    const view = Math.random().toString(36).slice(2);
    let number = 0, sentAt = 0, waiting = null, timer, answered = 0, room = MOST_IN_FLIGHT;
    const owed = () => number - answered;
    const flush = () => {
        if (!waiting) return;
        clearTimeout(timer);
        // A message can be lost with the connection, so no wait is for ever.
        if (owed() >= room && performance.now() - sentAt < PATIENCE_MS) {
            timer = setTimeout(flush, PATIENCE_MS);
            return;
        }
        send(model, {view, number: ++number, ...waiting});
        [waiting, sentAt] = [null, performance.now()];
    };
    const next = () => waiting ??= {values: {}, pointer: []};
    model.on("change:answered", () => {
        // One answer for many messages means that the kernel cannot keep up: send it fewer.
        const together = (model.get("answered")[view] ?? 0) - answered;
        if (!together) return;
        answered += together;
        room = Math.max(FEWEST_IN_FLIGHT, Math.min(MOST_IN_FLIGHT, room + 2 - together));
        flush();
    });
    return {
        settled: () => !waiting && !owed(),
        value(id, value) {
            next().values[id] = value;
            flush();
        },
        pointer(kind, points) {
            const events = next().pointer, last = events.at(-1);
            if (kind === last?.[0] && kind === "drag") last[1].push(...points);
            else if (kind === last?.[0] && kind === "hover") last[1] = points;
            else events.push([kind, points]);
            flush();
        },
    };
}

async function findSliders(model) {
    const sliders = new Map();
    for (const id of Object.keys(model.get("sliders"))) {
        const slider = await model.widget_manager.get_model(id);
        sliders.set(id, slider);
        if (slider.usualFormat) continue;
        slider.usualFormat = slider.readout_formatter;
        slider.readout_formatter = value => toText(Number(value), slider.usualFormat(value));
        for (const view of Object.values(slider.views)) view.then(drawn => drawn.update());
    }
    return sliders;
}

// The sliders stay stock widgets, but their handles and boxes report to us instead.
function takeOverSliders(panel, sliders, reportsDrags, outbox, signal) {
    const on = (type, handler) => panel.addEventListener(type, event => {
        const element = event.target.closest(".widget-slider");
        const id = element?.className.match(/neuron-slider-(\S+)/)?.[1], slider = sliders.get(id);
        if (!slider) return;
        const [min, max, step, base] = ["min", "max", "step", "base"].map(key => slider.get(key));
        const range = {min, max, step, base, whole: slider.get("_model_name") === "IntSliderModel"};
        const set = value => {
            if (value === slider.get("value")) return;
            slider.set_state({value});  // Unlike `set`, this is never sent a second time.
            outbox.value(id, value);
        };
        const box = element.querySelector(".widget-readout");
        const tell = () => box.textContent = slider.readout_formatter(slider.get("value"));
        handler({event, element, id, range, set, box, tell});
    }, {capture: true, signal});

    const takeHandle = ({element, id, range, set, tell}) => {
        const handle = element.querySelector(".noUi-target").noUiSlider;
        const position = () => Number([handle.get(true)].flat()[0]);
        for (const type of ["update", "change", "slide"]) handle.off(type);
        handle.on("slide", () => reportsDrags[id] && set(fromHandle(position(), range)));
        handle.on("change", () => reportsDrags[id] || set(fromHandle(position(), range)));
        handle.on("change", tell);
    };
    const takeText = ({event, range, set, box, tell}) => {
        if (event.target !== box) return;
        const leaves = event.type === "focusout";
        if (!leaves && !["Enter", "Escape"].includes(event.key)) return;
        event.stopPropagation();
        event.preventDefault();
        const typed = box.textContent, value = fromText(typed, range);
        if (event.key !== "Escape" && typed !== tell()) {
            if (!Number.isNaN(value)) set(value);
            if (value !== read(typed)) refuse(box, range);
        }
        tell();
        if (!leaves) getSelection().selectAllChildren(box);
    };
    on("pointerdown", takeHandle);
    on("keydown", found => (found.event.target === found.box ? takeText : takeHandle)(found));
    on("focusout", takeText);
    // Typing replaces the whole number, minus sign and all.
    on("focusin", ({event, box}) => event.target === box && getSelection().selectAllChildren(box));
    on("mousedown", ({event, box}) => {
        if (event.target !== box || !box.isContentEditable) return;
        event.preventDefault();  // Otherwise the click would drop the selection.
        box.focus();
        getSelection().selectAllChildren(box);
    });
}

// A stock slider's label belongs to neither its handle nor its number.
function nameSliders(panel) {
    for (const slider of panel.querySelectorAll(".widget-slider")) {
        const label = slider.querySelector(".widget-label");
        label.id ||= `neuron-label-${Math.random().toString(36).slice(2)}`;
        slider.querySelector(".widget-readout").setAttribute("role", "textbox");
        for (const part of slider.querySelectorAll(".noUi-handle, .widget-readout"))
            part.setAttribute("aria-labelledby", label.id);
    }
}

async function render({model, el, signal}) {
    const frame = el.appendChild(document.createElement("div")), outbox = openOutbox(model);
    const frames = [], next = document.createElement("div");
    let pointer, watching, inView = false, shown = 0, receipt = 0;

    const sendReceipt = () => {
        if (inView && shown > receipt) send(model, {seen: receipt = shown});
    };
    // Two frames often arrive within one screen refresh, so one may wait for the next.
    const showNext = () => {
        [next.innerHTML, shown] = frames.shift();
        if (!frame.children.length) frame.innerHTML = next.innerHTML;
        // The picture and its caption stay the same elements, which a screen reader may be on.
        [...frame.children].forEach((part, index) => {
            const fresh = next.children[index];
            part.setAttribute("class", fresh.getAttribute("class"));
            part.replaceChildren(...fresh.childNodes);
        });
        el.style.setProperty("--caption-lines", model.get("caption_lines"));
        if (shown >= receipt + 4) sendReceipt();
        if (frames.length) requestAnimationFrame(showNext);
        else if (outbox.settled()) pointer?.dry();
    };
    const enqueue = () => {
        if (!frames.length) requestAnimationFrame(showNext);
        frames.push([model.get("value"), model.get("count")]);
        frames.splice(0, frames.length - 2);
    };
    const watch = () => {
        const touch = model.get("touch");
        watching?.abort();
        watching = new AbortController();
        el.classList.toggle("neuron-touchable", Boolean(touch.drag));
        if (touch.size) pointer = watchPointer(el, touch, outbox.pointer, watching.signal);
    };
    el.classList.add("neuron-overlay");
    frame.innerHTML = model.get("value");
    model.on("change:touch", watch);
    watch();
    enqueue();

    const sliders = await findSliders(model);
    model.on("change", () => {
        enqueue();
        if (!outbox.settled()) return;
        // The kernel has the last word, also in a second tab.
        for (const [id, value] of Object.entries(model.get("values")))
            if (sliders.get(id)?.get("value") !== value) sliders.get(id)?.set_state({value});
    });
    enqueue();

    const sight = new IntersectionObserver(entries => {
        inView = entries.at(-1).isIntersecting;
        sendReceipt();
    });
    const growth = new ResizeObserver(([{target}]) => nameSliders(target));
    const arrival = new ResizeObserver(() => {
        const panel = el.closest(".neuron-panel");
        if (!panel) return;
        arrival.disconnect();
        sight.observe(panel);
        growth.observe(panel);
        takeOverSliders(panel, sliders, model.get("sliders"), outbox, signal);
        // JupyterLab marks a restart like this by itself, but not a kernel that has died.
        model.widget_manager.kernel?.statusChanged.connect((_, status) => {
            if (/restarting|dead/.test(status)) panel.classList.add("jupyter-widgets-disconnected");
        });
    });
    arrival.observe(el);
    // Keys in a focused menu would be notebook shortcuts: x for "x²" would cut the cell.
    addEventListener("keydown", event => {
        const forJupyter = event.ctrlKey || event.metaKey || event.key === "Enter";
        if (!forJupyter && event.target.matches?.(".neuron-panel select")) event.stopPropagation();
    }, {capture: true, signal});
    return () => [sight, growth, arrival].forEach(observer => observer.disconnect());
}

export default {render};
