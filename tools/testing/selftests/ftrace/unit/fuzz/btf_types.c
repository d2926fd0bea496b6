// SPDX-License-Identifier: GPL-2.0
/* The prototypes of some of kernel.c's functions, for pahole to turn into BTF. */
typedef const char *text_t;

struct file {
	struct file *next;
	text_t name;
	char letters[8];
	int numbers[2];
	enum { OPEN, SHUT } state;
	unsigned int low:3, high:20;
	unsigned long long :3, wide:61;
	union {
		struct { short left, right; };
		__int128 huge;
	};
	struct { _Bool flag; void *opaque; } inner;
};

long vfs_read(struct file *file, char *buf, unsigned long count, struct file copy) { return 0; }
struct file *vfs_write(const char *format, ...) { return 0; }
void kfree(void) { }
void __probestub_point(void *data, struct file *file, signed char level) { }
