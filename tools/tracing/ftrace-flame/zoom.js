// SPDX-License-Identifier: GPL-2.0
// Zoom and search. The frames come callers first, and the first spans the picture.
const HINT = "Click a frame to zoom, here or / to search, Esc to reset";
const line = document.getElementById("status");
const number = (element, name) => Number(element.getAttribute(name));
const callers = [];

const frames = [...document.getElementById("frames").children].map(group => {
	const rect = group.querySelector("rect");
	const frame = {
		group, rect, x: number(rect, "x"), y: number(rect, "y"), width: number(rect, "width"),
		fill: rect.getAttribute("fill"), name: group.firstChild.textContent.split("\n")[0],
		text: group.querySelector("text") ||
			group.appendChild(document.createElementNS(group.namespaceURI, "text")),
	};

	while (callers.length && callers.at(-1).y <= frame.y)
		callers.pop();
	callers.push(frame);
	frame.stack = [...callers];
	frame.text.setAttribute("y", frame.y + 12);
	group.style.cursor = "pointer";
	group.onclick = () => zoom(frame);
	return frame;
});
const all = frames[0];

function place(frame, x, width) {
	const room = Math.floor((width - 2 * PADDING) / LETTER), letters = [...frame.name];

	frame.rect.setAttribute("x", x);
	frame.rect.setAttribute("width", width);
	frame.rect.setAttribute("stroke", width >= OUTLINED ? "#fff" : "none");
	frame.text.setAttribute("x", x + PADDING);
	frame.text.textContent = room < FEWEST_LETTERS ? "" : letters.length <= room ? frame.name :
		letters.slice(0, room - 1).join("") + "\u2026";
}

function zoom(chosen) {
	const scale = all.width / chosen.width;

	for (const frame of frames) {
		const inside = frame.stack.includes(chosen), below = chosen.stack.includes(frame);

		frame.group.style.display = inside || below ? "" : "none";
		frame.group.style.opacity = inside ? "" : 0.55;
		if (inside)
			place(frame, all.x + (frame.x - chosen.x) * scale, frame.width * scale);
		else if (below)
			place(frame, all.x, all.width);
	}
}

// A match above another adds nothing to the share.
function search(word) {
	const matches = frame => word && frame.name.includes(word);
	let width = 0;

	for (const frame of frames) {
		frame.rect.setAttribute("fill", matches(frame) ? "#8fe36b" : frame.fill);
		if (frame.stack.find(matches) === frame)
			width += frame.width;
	}
	line.textContent = word ? `${word}: ${(100 * width / all.width).toFixed(1)}% of all` : HINT;
}

line.textContent = HINT;
line.style.cursor = "pointer";
line.onclick = () => search(prompt("Mark the names that contain"));
addEventListener("keydown", event => {
	if (event.key === "/") {
		event.preventDefault();
		line.onclick();
	} else if (event.key === "Escape") {
		zoom(all);
		search("");
	}
});
