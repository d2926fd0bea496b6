// SPDX-License-Identifier: GPL-2.0
/* The command line. */
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "kernel.h"

#define MOST_SECONDS	1000000

static const char help[] =
"Usage: " PROGRAM " [OPTION...] COMMAND [ARGUMENT...]\n"
"       " PROGRAM " [OPTION...] [-p PID | --cgroup DIR] [--seconds N]\n"
"       " PROGRAM " [OPTION...] [--input FILE]\n"
"Draw the kernel's calls for a command and its children, for tasks that are\n"
"already running, or from a trace.dat. With none of these, draw and consume what\n"
"function_graph has left in the buffers.\n"
"\n"
"  -o, --output FILE      flame.FORMAT by default; - is standard output, where a\n"
"                         table goes by default\n"
"  -f, --format FORMAT    svg, folded, json or table; by default FILE's ending, or svg\n"
"  -t, --title TEXT       instead of the command, process, cgroup or file\n"
"  -m, --least PERCENT    leave narrower frames out of the SVG; 0.02 by default\n"
"  -n, --top ROWS         print a table of so many functions; 20 with -f table\n"
"  -q, --quiet            no progress, and no summary unless records were lost\n"
"To record running tasks, until Ctrl-C:\n"
"  -p, --pid PID          all threads of this process; may be repeated\n"
"  -c, --cgroup DIR       the tasks in or below this cgroup; may be repeated\n"
"For any recording:\n"
"  -T, --seconds N        stop after this time; on its own, record all tasks\n"
"  -g, --graph GLOB       only these functions and what they call; may be repeated\n"
"  -l, --functions GLOB   trace only these functions; may be repeated\n"
"  -d, --depth LEVELS     only so many levels\n"
"  -s, --sleep            count time off the CPU, and draw it in its own colours\n"
"  -r, --raw              leave the tracer's cost in the durations\n"
"  -b, --buffer KB        the size of each CPU's buffer; up to 32768 by default\n"
"For reading:\n"
"  -I, --input FILE       read this trace.dat instead of the buffers\n"
"  -i, --instance NAME    read this instance instead of the top level\n"
"\n"
"The status is the command's, or 0; 125 if " PROGRAM " fails, 126 if the\n"
"command cannot run, and 127 if it is not found.\n";

static const char short_options[] = "+o:f:t:m:n:qp:c:T:g:l:d:srb:I:i:h";

static const struct option long_options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "format", required_argument, NULL, 'f' },
	{ "title", required_argument, NULL, 't' },
	{ "least", required_argument, NULL, 'm' },
	{ "top", required_argument, NULL, 'n' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "pid", required_argument, NULL, 'p' },
	{ "cgroup", required_argument, NULL, 'c' },
	{ "seconds", required_argument, NULL, 'T' },
	{ "graph", required_argument, NULL, 'g' },
	{ "functions", required_argument, NULL, 'l' },
	{ "depth", required_argument, NULL, 'd' },
	{ "sleep", no_argument, NULL, 's' },
	{ "raw", no_argument, NULL, 'r' },
	{ "buffer", required_argument, NULL, 'b' },
	{ "input", required_argument, NULL, 'I' },
	{ "instance", required_argument, NULL, 'i' },
	{ "help", no_argument, NULL, 'h' },
	{ }
};

struct request request;

static const char *title;

/* Each option that was given, by its letter, as it was spelt. A refusal uses that spelling. */
static char *given[UCHAR_MAX + 1];

static void add_word(char **list, const char *word)
{
	char *longer = text_of("%s%s%s", *list ?: "", *list ? " " : "", word);

	free(*list);
	*list = longer;
}

/* An unset variable of the shell must not select every function. */
static void add_glob(int option, char **list, const char *glob)
{
	if (!glob[strspn(glob, " \t\n\v\f\r")])
		die("%s takes the name of a function or a glob, and got an empty one", given[option]);
	add_word(list, glob);
}

static int parse_count(int option, const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (*end || number < 1 || number > INT_MAX)
		die("%s takes a whole number from 1 to %d, not '%s'", given[option], INT_MAX, text);
	return number;
}

static double parse_share(const char *text)
{
	char *end;
	double number = strtod(text, &end);

	if (end == text || *end || !(number >= 0 && number <= 100))
		die("%s takes a percentage from 0 to 100, not '%s'", given['m'], text);
	return number;
}

static u64 parse_seconds(const char *text)
{
	char *end;
	double number = strtod(text, &end);

	if (*end || !(number >= 0.001 && number <= MOST_SECONDS))
		die("%s takes a number from 0.001 to %d, not '%s'", given['T'], MOST_SECONDS, text);
	return number * NSEC_PER_SEC + 0.5;
}

static void take_option(int option, char *value)
{
	switch (option) {
	case 'o':
		request.path = value;
		break;
	case 'f':
		picture.format = format_named(value);
		if (!picture.format)
			die("there is no format '%s'; choose svg, folded, json or table", value);
		break;
	case 't':
		title = value;
		break;
	case 'm':
		picture.least = parse_share(value);
		break;
	case 'n':
		picture.rows = parse_count(option, value);
		break;
	case 'q':
		quiet = true;
		break;
	case 'p':
		request.pids[request.nr_pids++] = parse_count(option, value);
		break;
	case 'c':
		request.cgroups[request.nr_cgroups++] = value;
		break;
	case 'T':
		request.limit = parse_seconds(value);
		break;
	case 'g':
		add_glob(option, &request.graph_functions, value);
		break;
	case 'l':
		add_glob(option, &request.functions, value);
		break;
	case 'd':
		request.depth = text_of("%d", parse_count(option, value));
		break;
	case 's':
		request.waits = true;
		break;
	case 'r':
		request.raw = true;
		break;
	case 'b':
		request.buffer_kb = text_of("%d", parse_count(option, value));
		break;
	case 'I':
		request.input = value;
		break;
	case 'i':
		request.instance = value;
		break;
	case 'h':
		fputs(help, stdout);
		exit(0);
	default:
		/* getopt_long() has said why. */
		exit(STATUS_FAILED);
	}
}

/* @for_recording is an option that was given and needs a recording, or NULL. */
static void check_source(const char *for_recording)
{
	const char *running = given['p'] ?: given['c'];
	bool recording = request.command || request.service;

	if (request.nr_pids && request.nr_cgroups)
		die("%s and %s exclude each other", given['p'], given['c']);
	if (running && request.command)
		die("%s and the command '%s' exclude each other; --seconds limits the time", running,
		    *request.command);
	if (request.input && recording)
		die("%s and %s exclude each other", given['I'],
		    running ?: request.command ? "a command" : given['T']);
	if (request.input && for_recording)
		die("%s is for recording, and a file is drawn as it was recorded", for_recording);
	if (!recording && for_recording)
		die("%s is for recording, and there is no command, -p, --cgroup or --seconds",
		    for_recording);
	if (recording && request.instance)
		die("%s is for reading; a recording has an instance of its own", given['i']);
}

static bool same_file(const char *path, const char *other)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void choose_output(void)
{
	const char *ending = request.path ? strrchr(request.path, '.') : NULL;

	if (!picture.format && ending)
		picture.format = strcmp(ending, ".txt") ? format_named(ending + 1) : &table_format;
	if (!picture.format)
		picture.format = picture.rows ? &table_format : &svg_format;
	if (picture.rows && picture.format != &table_format)
		die("%s is for a table, and the format is %s", given['n'], picture.format->name);
	picture.rows = picture.rows ?: 20;

	if (!request.path && picture.format == &table_format)
		request.path = "-";
	request.default_path = !request.path;
	if (!request.path)
		request.path = text_of("flame.%s", picture.format->name);
	if (request.input && same_file(request.input, request.path))
		die("%s is both the input and the output", request.path);
	picture.sleep = request.waits || picture.format == &json_format;
}

/* Without one, the picture of a service is named when that is opened. */
static void choose_title(void)
{
	char *words = NULL;

	for (char **word = request.command; word && *word; word++)
		add_word(&words, *word);
	if (title || !request.service)
		picture.title = name_of(title ?: words ?: request.input ?: request.instance ?:
					"The trace buffers", SIZE_MAX);
	free(words);
}

void options_parse(int argc, char **argv)
{
	const char *for_recording = NULL;
	int option, nth = -1;

	argv[0] = PROGRAM;
	picture.least = 0.02;
	request.pids = need(calloc(argc, sizeof(*request.pids)));
	request.cgroups = need(calloc(argc, sizeof(*request.cgroups)));
	while ((option = getopt_long(argc, argv, short_options, long_options, &nth)) > 0) {
		free(given[option]);
		given[option] = nth < 0 ? text_of("-%c", option) :
					  text_of("--%s", long_options[nth].name);
		nth = -1;
		take_option(option, optarg);
		if (strchr("gldsrb", option))
			for_recording = given[option];
	}
	request.command = optind < argc ? argv + optind : NULL;
	request.service = request.nr_pids || request.nr_cgroups || (request.limit && !request.command);
	check_source(for_recording);
	choose_output();
	choose_title();
}
