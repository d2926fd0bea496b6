// SPDX-License-Identifier: GPL-2.0
/* The flame graph. It is whole without its script, which adds zoom and search. */
#include <stdlib.h>
#include <string.h>

#include "flame.h"

/* In pixels. zoom.js redraws the frames by the same rules as print_frame(). */
#define WIDTH		1200
#define MARGIN		12
#define HEAD		70
#define FOOT		34
#define ROW		17
#define PADDING		3
#define LETTER		6.65
#define FEWEST_LETTERS	4
#define OUTLINED	4	/* a narrower frame would be all outline */
#define TITLE_LETTERS	96

#define TASK_FILL	"#cfd8c4"
#define FUNCTION_FILL	"#f7b267"
#define INTERRUPT_FILL	"#9cc7ee"
#define ASLEEP_FILL	"#c9b6f0"
#define RUNNABLE_FILL	"#f2a0d0"
#define MISSING_FILL	"#c9c9c9"

asm(".pushsection .rodata\nzoom_script: .incbin \"zoom.js\"\n.byte 0\n.popsection");

struct canvas {
	u64	whole;		/* the time that spans it */
	double	scale;		/* pixels in a nanosecond */
	int	height;
};

static void print_text(FILE *out, const char *text, const char *end)
{
	for (; *text && text != end; text++) {
		if (strchr("<>&", *text))
			fprintf(out, "&#%d;", *text);
		else
			putc(*text, out);
	}
}

static void print_shortened(FILE *out, const char *name, size_t letters)
{
	bool fits = !*skip_characters(name, letters);

	print_text(out, name, fits ? NULL : skip_characters(name, letters - 1));
	if (!fits)
		fputs("&#8230;", out);
}

static void print_time(FILE *out, u64 time)
{
	char *text = describe_time(time);

	fputs(text, out);
	free(text);
}

/* A function has the same shade everywhere, and neighbours mostly differ. */
static void print_fill(FILE *out, const struct node *node, int row)
{
	unsigned int hash = 0, shade;

	for (const char *c = node->name; *c; c++)
		hash = (hash + (unsigned char)*c) * 2654435761U;
	shade = hash >> 26;
	if (row < 2)
		fputs(TASK_FILL, out);
	else if (is_wait(node->name))
		fputs(node->name == asleep_name ? ASLEEP_FILL : RUNNABLE_FILL, out);
	else if (node->name == unknown_name || node->name == lost_name || node->name == earlier_name)
		fputs(MISSING_FILL, out);
	else if (node->interrupt)
		fprintf(out, "#%02x%02xee", 130 + shade * 3 / 4, 184 + shade / 2);
	else
		fprintf(out, "#f7%02x%02x", 146 + shade * 5 / 4, 88 + (hash >> 20 & 31) + shade / 4);
}

static bool is_drawn(const struct canvas *canvas, const struct node *node)
{
	return node->time && node->time * 100.0 >= picture.least * canvas->whole;
}

static int count_rows(const struct canvas *canvas, const struct node *node)
{
	int most = 0;

	for (node = node->children; node; node = node->next) {
		int rows = is_drawn(canvas, node) ? count_rows(canvas, node) : 0;

		most = MAX(most, rows);
	}
	return most + 1;
}

static void print_tooltip(FILE *out, const struct canvas *canvas, const struct node *node)
{
	fputs("<title>", out);
	print_text(out, node->name, NULL);
	putc('\n', out);
	print_time(out, node->time);
	fprintf(out, " (%.2f%%)", node->time * 100.0 / canvas->whole);
	if (is_wait(node->name)) {
		fprintf(out, ", %llu wait%s", node->calls, node->calls == 1 ? "" : "s");
	} else if (node->calls) {
		fputs(", own ", out);
		print_time(out, node_own_time(node));
		fprintf(out, ", %llu call%s", node->calls, node->calls == 1 ? "" : "s");
	}
	fputs("</title>", out);
}

static void print_frame(const struct canvas *canvas, const struct node *node, u64 start, int row)
{
	double x = MARGIN + start * canvas->scale, width = node->time * canvas->scale;
	int y = canvas->height - FOOT - (row + 1) * ROW, letters = (width - 2 * PADDING) / LETTER;
	FILE *out = output();

	fputs("<g>", out);
	print_tooltip(out, canvas, node);
	fprintf(out, "<rect x=\"%.3f\" y=\"%d\" width=\"%.3f\" height=\"%d\" fill=\"", x, y, width,
		ROW - 1);
	print_fill(out, node, row);
	fputs(width >= OUTLINED ? "\" stroke=\"#fff\"/>" : "\"/>", out);
	if (letters >= FEWEST_LETTERS) {
		fprintf(out, "<text x=\"%.1f\" y=\"%d\">", x + PADDING, y + 12);
		print_shortened(out, node->name, letters);
		fputs("</text>", out);
	}
	fputs("</g>\n", out);

	for (node = node->children; node; start += node->time, node = node->next) {
		if (is_drawn(canvas, node))
			print_frame(canvas, node, start, row + 1);
	}
}

static void print_head(FILE *out, const struct canvas *canvas, const struct node *root)
{
	char *whole = describe_whole(root), *waits = describe_waits(root), *flaws = describe_flaws();

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
	fputs("<svg xmlns=\"http://www.w3.org/2000/svg\" font-size=\"11\" fill=\"#222\"\n", out);
	fputs(" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\"\n", out);
	fprintf(out, " width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\">\n", WIDTH,
		canvas->height);
	fputs("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
	fprintf(out, "<text x=\"%d\" y=\"24\" font-size=\"16\" font-weight=\"bold\">", MARGIN);
	print_shortened(out, picture.title, TITLE_LETTERS);
	fprintf(out, "</text>\n<text x=\"%d\" y=\"43\" fill=\"#555\">%s</text>\n", MARGIN, whole);
	fprintf(out, "<text x=\"%d\" y=\"59\" fill=\"%s\">%s</text>\n", MARGIN,
		counts.lost ? "#c00" : "#555", flaws);
	if (waits)
		fprintf(out, "<text x=\"%d\" y=\"59\" text-anchor=\"end\" fill=\"#555\">%s</text>\n",
			WIDTH - MARGIN, waits);
	free(whole);
	free(waits);
	free(flaws);
}

static void print_legend(FILE *out, const struct canvas *canvas, const struct node *root)
{
	const char *const keys[][2] = {
		{ TASK_FILL, "task" }, { FUNCTION_FILL, "function" },
		{ INTERRUPT_FILL, "in an interrupt" },
		{ ASLEEP_FILL, node_time_named(root, asleep_name) ? "asleep" : NULL },
		{ RUNNABLE_FILL, node_time_named(root, runnable_name) ? "waiting for a CPU" : NULL },
		{ MISSING_FILL, "not recorded" },
	};
	int x = MARGIN, y = canvas->height - 12;

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		if (!keys[i][1])
			continue;
		fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>", x,
			y - 10, keys[i][0]);
		fprintf(out, "<text x=\"%d\" y=\"%d\" fill=\"#555\">%s</text>\n", x + 17, y,
			keys[i][1]);
		x += 40 + strlen(keys[i][1]) * LETTER;
	}
	fprintf(out, "<text id=\"status\" x=\"%d\" y=\"%d\" text-anchor=\"end\" fill=\"#555\"/>\n",
		WIDTH - MARGIN, y);
}

static void svg_finish(const struct node *root)
{
	struct canvas canvas = { .whole = root->time ?: 1 };

	canvas.scale = (double)(WIDTH - 2 * MARGIN) / canvas.whole;
	canvas.height = HEAD + count_rows(&canvas, root) * ROW + FOOT;
	print_head(output(), &canvas, root);
	fputs("<g id=\"frames\" stroke-width=\"0.6\">\n", output());
	print_frame(&canvas, root, 0, 0);
	fputs("</g>\n", output());
	print_legend(output(), &canvas, root);
	fputs("<script><![CDATA[\n", output());
	fprintf(output(), "const PADDING = %d, LETTER = %g, FEWEST_LETTERS = %d, OUTLINED = %d;\n",
		PADDING, LETTER, FEWEST_LETTERS, OUTLINED);
	fprintf(output(), "%s]]></script>\n</svg>\n", zoom_script);
}

const struct format svg_format = {
	.name	= "svg",
	.finish	= svg_finish,
};
