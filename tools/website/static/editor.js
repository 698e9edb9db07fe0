// Make a text box bearable for Python, also on a keyboard that has no Tab key.
// Tab is left alone, so it always moves on to the next control.

const INDENT = "    ";
const STRAIGHT = {"‘": "'", "’": "'", "“": '"', "”": '"', "„": '"', "−": "-", "\u00a0": " "};

export class Editor {
    constructor(box) {
        this.box = box;
        this.leastRows = box.rows;
        box.addEventListener("beforeinput", event => this.beforeInput(event));
        box.addEventListener("input", event => event.isComposing || this.tidy());
        box.addEventListener("keydown", event => {
            if (!(event.ctrlKey || event.metaKey) || event.altKey) return;  // Alt: AltGr types ].
            if (event.key !== "[" && event.key !== "]") return;
            event.preventDefault();
            event.key === "]" ? this.indent() : this.outdent();
        });
        this.tidy();
    }

    // execCommand is the only way to change the text that Undo can take back.
    replace(start, end, text) {
        this.box.focus();
        this.box.setSelectionRange(start, end);
        document.execCommand(text ? "insertText" : "delete", false, text);
    }

    lineStart() {
        return this.box.value.slice(0, this.box.selectionStart).lastIndexOf("\n") + 1;
    }

    beforeInput(event) {
        const {value, selectionStart: start, selectionEnd: end} = this.box;
        const before = value.slice(this.lineStart(), start);
        if (event.inputType === "insertLineBreak") {
            event.preventDefault();
            const deeper = /^[^#]*:\s*(#.*)?$/.test(before) ? INDENT : "";
            this.replace(start, end, `\n${before.match(/^\s*/)[0]}${deeper}`);
        } else if (event.inputType === "deleteContentBackward" && start === end && /^ +$/.test(before)) {
            event.preventDefault();
            this.replace(start - (before.length % INDENT.length || INDENT.length), end, "");
        }
    }

    // Tablets and word processors put in signs that Python cannot read.
    tidy() {
        const {box} = this, {value, selectionStart, selectionEnd} = box;
        const straight = value.replace(/./g, sign => STRAIGHT[sign] ?? sign);
        if (straight !== value) {
            box.value = straight;
            box.setSelectionRange(selectionStart, selectionEnd);
        }
        box.rows = Math.max(this.leastRows, straight.split("\n").length + 1);
    }

    indent() {
        this.changeLines(line => INDENT + line);
    }

    outdent() {
        this.changeLines(line => line.replace(/^( {1,4}|\t)/, ""));
    }

    changeLines(change) {
        const {value, selectionStart, selectionEnd} = this.box, start = this.lineStart();
        const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
        const lines = value.slice(start, end), changed = lines.split("\n").map(change).join("\n");
        if (changed === lines) return;
        this.replace(start, end, changed);
        const caret = Math.max(start, selectionEnd + changed.length - lines.length);
        this.box.setSelectionRange(selectionStart === selectionEnd ? caret : start, caret);
    }
}
