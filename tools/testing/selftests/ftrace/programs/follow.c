// SPDX-License-Identifier: GPL-2.0
/*
 * follow PID ID_FILE
 * follow PID kprobe FUNCTION
 * follow PID uprobe PATH OFFSET
 *
 * Has perf count an event in PID and in the children that it is going to have.
 * Prints "counting", and the count once its input has ended.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "text-files.h"

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .inherit = 1,
	};
	char text[TEXT], path[128];
	long long count;
	int event;

	if (argc < 3)
		errx(2, "usage: follow PID ID_FILE | kprobe FUNCTION | uprobe PATH OFFSET");
	if (argc == 3) {
		attr.config = atoi(get(argv[2], text));
	} else {
		snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", argv[2]);
		attr.type = atoi(get(path, text));
		attr.config1 = (unsigned long)argv[3];
		attr.config2 = argc > 4 ? strtoul(argv[4], NULL, 0) : 0;
	}
	event = syscall(SYS_perf_event_open, &attr, atoi(argv[1]), -1, -1, 0);
	if (event < 0)
		err(1, "%s", argv[2]);
	puts("counting");
	fflush(stdout);
	while (getchar() != EOF)
		;
	if (read(event, &count, sizeof(count)) < 0)
		err(1, "reading the count");
	printf("%lld\n", count);
	return 0;
}
