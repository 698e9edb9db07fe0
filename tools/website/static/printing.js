// Paper is white, so a page is printed in the light theme.

const root = document.documentElement;
let onScreen;
matchMedia("print").addEventListener("change", ({matches}) => matches ? lighten() : restore());
addEventListener("beforeprint", lighten);
addEventListener("afterprint", restore);

function lighten() {
    onScreen ??= root.dataset.theme;
    root.dataset.theme = "light";
}

function restore() {
    root.dataset.theme = onScreen ?? root.dataset.theme;
    onScreen = undefined;
}
