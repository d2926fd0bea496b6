// SPDX-License-Identifier: GPL-2.0
/*
 * Functions to probe, which take a known time or have known values. Parameters to write:
 *
 *	spin=N		values_wait() is busy for N microseconds
 *	sleep=N		it sleeps that long
 *	hop=N		it sleeps, and returns on another CPU
 *	nest=N		it is busy, and then calls itself, five deep
 *	fail=N		values_int(), values_long() and values_pointer() return N
 *	send=N		values_send() gets 192.0.2.N, 2001:db8::N and the port 8000 + N
 *
 * values_wait() returns the nanoseconds that it measured itself. "outside" then has those that
 * its first caller measured.
 */
#include <linux/delay.h>
#include <linux/in6.h>
#include <linux/module.h>
#include <linux/sched.h>

enum how { SPIN, SLEEP, HOP, NEST };

struct values_peer {
	struct in6_addr six;	/* at 0 */
	__be32 four[2];		/* 16 */
	__be16 port[2];		/* 24 */
	int error;		/* 28 */
	short little;		/* 32 */
	long wide;		/* 40 */
};

static unsigned long outside;
module_param(outside, ulong, 0400);

/* Or the compiler would call a copy of it that suits the caller. */
#define as_it_is(function) ({ typeof(&function) __f = function; OPTIMIZER_HIDE_VAR(__f); __f; })

static u64 values_wait(int us, enum how how, int depth)
{
	u64 start = ktime_get_ns();

	if (how == HOP)
		set_cpus_allowed_ptr(current, cpumask_of(!raw_smp_processor_id()));
	if (how == SLEEP || how == HOP)
		usleep_range(us, us);
	while (ktime_get_ns() - start < us * NSEC_PER_USEC)
		barrier();
	if (depth > 1)
		as_it_is(values_wait)(us, how, depth - 1);
	return ktime_get_ns() - start;
}

static int wait(const char *text, const struct kernel_param *param)
{
	enum how how = (long)param->arg;
	u64 start;
	int us;

	if (kstrtoint(text, 0, &us) || us < 0)
		return -EINVAL;
	start = ktime_get_ns();
	as_it_is(values_wait)(us, how, how == NEST ? 5 : 1);
	outside = ktime_get_ns() - start;
	return 0;
}
module_param_call(spin, wait, NULL, (void *)SPIN, 0200);
module_param_call(sleep, wait, NULL, (void *)SLEEP, 0200);
module_param_call(hop, wait, NULL, (void *)HOP, 0200);
module_param_call(nest, wait, NULL, (void *)NEST, 0200);

static int values_int(int number)
{
	return number;
}

static long values_long(long number, struct values_peer *peer)
{
	return number;
}

static void *values_pointer(long number)
{
	return number < 0 ? ERR_PTR(number) : current;
}

static int fail(const char *text, const struct kernel_param *param)
{
	long number;

	if (kstrtol(text, 0, &number))
		return -EINVAL;
	as_it_is(values_int)(number);
	as_it_is(values_long)(number, &(struct values_peer){
		.error = number, .little = number, .wide = number,
	});
	as_it_is(values_pointer)(number);
	return 0;
}
module_param_call(fail, fail, NULL, NULL, 0200);

static int values_send(__be32 four, __be16 port, struct values_peer *peer, struct in6_addr *six)
{
	return four == peer->four[0];
}

static int send(const char *text, const struct kernel_param *param)
{
	struct values_peer peer = {
		.six.s6_addr = { 0x20, 0x01, 0x0d, 0xb8 }, .four[1] = htonl(0x0a0000fe), .port[1] = htons(65534),
	};
	u8 number;

	if (kstrtou8(text, 0, &number))
		return -EINVAL;
	peer.six.s6_addr[15] = number;
	peer.four[0] = htonl(0xc0000200 + number);
	peer.port[0] = htons(8000 + number);
	as_it_is(values_send)(peer.four[0], peer.port[0], &peer, &peer.six);
	return 0;
}
module_param_call(send, send, NULL, NULL, 0200);

MODULE_DESCRIPTION("Functions with known durations and values, for probes");
MODULE_LICENSE("GPL");
