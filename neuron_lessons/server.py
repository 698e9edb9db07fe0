"""The Jupyter server extension: quick slider messages, and panels that are saved as pictures."""

from typing import Any

PANEL_MARK = "neuron_lessons_panel"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
ONLY_A_PICTURE = "This is a saved picture. Run the cells up to this one to bring its controls back."


def strip_panel_views(notebook: dict[str, Any], note: str = "") -> None:
    """Drop our panels' links to live widgets, which would reopen as "model not found".

    A cell that loses one ends with `note`, if one is given. A panel whose mark is a text has
    that in its place.
    """
    for cell in notebook.get("cells", []):
        last_words = ""
        for output in cell.get("outputs", []):
            mark = output.get("metadata", {}).get(PANEL_MARK)
            if mark and output["data"].pop(WIDGET_VIEW, None):
                last_words = mark if isinstance(mark, str) else note
        if note and last_words:
            data = {"text/markdown": last_words, "text/plain": last_words}
            cell["outputs"].append({"output_type": "display_data", "data": data, "metadata": {}})


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        strip_panel_views(model["content"], ONLY_A_PICTURE)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: Any) -> None:
    # Wait for the other extensions: some, such as jupytext, replace the contents manager.
    app.io_loop.add_callback(lambda: app.contents_manager.register_pre_save_hook(_before_save))
    settings = app.web_app.settings
    # Tornado drops a message over 10 MB without a word, and an uploaded table is one message.
    settings.setdefault("websocket_max_message_size", 110_000_000)
    configured = settings["kernel_websocket_connection_class"]

    def connect(self: Any) -> Any:
        # Otherwise TCP holds small messages back, which caps a drag near 20 frames a second.
        self.websocket_handler.set_nodelay(True)
        return configured.connect(self)

    settings["kernel_websocket_connection_class"] = type(
        "NoDelayConnection", (configured,), {"connect": connect}
    )
