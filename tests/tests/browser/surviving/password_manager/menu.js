document.querySelector("button").addEventListener("mousedown", () => parent.postMessage("fill", "*"));
parent.postMessage("ready", "*");
