// SPDX-License-Identifier: GPL-2.0
/*
 * A 32-bit program, as a subject and as a client. It runs in /sys/kernel/tracing on
 * CPU 0, and exits with the number of the line where something went wrong, or 0.
 */
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

enum { EXIT = 1, WRITE = 4, OPEN = 5, KILL = 37, IOCTL = 54, OLD_MMAP = 90, WRITEV = 146 };

#define ENOENT		2
#define O_WRONLY	1
#define O_RDWR		2
#define O_NONBLOCK	04000
#define GET_READER	0x5220		/* _IO('R', 0x20) */
#define REGISTER	0xc0042a00	/* _IOWR('*', 0, a pointer of 4 bytes) */
#define UNREGISTER	0x40042a02

static long call(long number, long a, long b, long c)
{
	asm volatile("int $0x80" : "+a" (number) : "b" (a), "c" (b), "d" (c) : "memory");
	return number;
}

#define CALL(number, a, b, c)	call(number, (long)(a), (long)(b), (long)(c))
#define CHECK(condition)	((void)((condition) || call(EXIT, __LINE__, 0, 0)))

int __attribute__((__noipa__)) probed(int first, const char *second)
{
	return -first;
}

static void write_user_event(void)
{
	static u32 enabled;
	struct __attribute__((__packed__)) {
		u32 size;
		u8 bit, bytes;
		u16 flags;
		u64 address, definition;
		u32 index;
	} event = { sizeof(event), 3, 4, 0, (u32)&enabled, (u32)"narrow u32 value" };
	struct { u32 size, bit; u64 address; } ended = { sizeof(ended), 3, (u32)&enabled };
	long fd = CALL(OPEN, "user_events_data", O_RDWR, 0);
	u32 index, value = 32;
	struct { void *base; u32 len; } parts[] = { { &index, 4 }, { &value, 4 } };

	if (fd == -ENOENT)	/* The kernel has no user events. */
		return;
	CHECK(!CALL(IOCTL, fd, REGISTER, &event));
	CHECK(enabled == 1 << 3);
	index = event.index;
	CHECK(CALL(WRITEV, fd, parts, 2) == 8);
	CHECK(!CALL(IOCTL, fd, UNREGISTER, &ended));
}

/* The meta page has its size, that of its structure, and then the size of a sub-buffer. */
static void map_ring(void)
{
	long fd = CALL(OPEN, "instances/mapped/per_cpu/cpu0/trace_pipe_raw", O_NONBLOCK, 0);
	u32 request[] = { 0, 4096, 1, 1, fd, 0 };
	const u32 *meta = (const u32 *)CALL(OLD_MMAP, request, 0, 0);

	CHECK((u32)meta < -4096U);
	CHECK(meta[0] == 4096 && meta[2] == 4096);
	CHECK(!CALL(IOCTL, fd, GET_READER, 0));
}

void _start(void)
{
	CHECK(CALL(WRITE, CALL(OPEN, "trace_marker", O_WRONLY, 0), "32 bits", 7) == 7);
	CHECK(!CALL(KILL, 1, 0, 0));
	CHECK(probed(7, "text") == -7);
	write_user_event();
	map_ring();
	call(EXIT, 0, 0, 0);
}
