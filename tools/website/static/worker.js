// Load Pyodide, report the progress, and answer the calls of python.js in their order.

const folder = new URL("../python/", import.meta.url).href;
const die = error => postMessage({died: String(error)});

// Pyodide fetches its own files and reports no progress, so `fetch` has to count them.
function countDownloads(total) {
    const plainFetch = fetch;
    let arrived = 0;
    async function count(reader) {
        for (let part = await reader.read(); !part.done; part = await reader.read())
            postMessage({share: (arrived += part.value.length) / total});
    }
    self.fetch = async (...request) => {
        const response = await plainFetch(...request).catch(error => {
            die(error);  // Pyodide would only log it, and wait for ever.
            throw error;
        });
        if (response.ok) count(response.clone().body.getReader()).catch(die);
        else die(`${response.url}: ${response.status}`);
        return response;
    };
    return () => self.fetch = plainFetch;
}

async function start() {
    const {archives, bytes} = await (await fetch(`${folder}contents.json`)).json();
    const stopCounting = countDownloads(bytes);
    const [pyodide, ...zips] = await Promise.all([
        import(`${folder}pyodide.mjs`).then(({loadPyodide}) => loadPyodide({indexURL: folder})),
        ...archives.map(async name => (await fetch(folder + name)).arrayBuffer()),
    ]);
    stopCounting();
    postMessage({share: 1});
    const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
    for (const zip of zips) pyodide.unpackArchive(zip, "zip", {extractDir});
    pyodide.runPython("import numpy");
    return pyodide.pyimport("tools.website.in_browser").call;
}

function answer(call, {name, values}) {
    try {
        const result = call(name, ...values);
        postMessage({result: result?.toJs?.() ?? result});
        result?.destroy?.();
    } catch (error) {
        if (error.name === "PythonError") postMessage({error: error.message});
        else die(error);
    }
}

start().then(call => {
    onmessage = ({data}) => answer(call, data);
    postMessage({ready: true});
}, die);
