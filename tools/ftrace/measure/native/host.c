// SPDX-License-Identifier: GPL-2.0
/*
 * Just enough of a host for the tracer to run in a process, as one CPU with one task. This boots
 * the tracer with the argument as its command line, and prints the picoseconds that it adds to a hit.
 * With an empty argument, it prints those of reading the CPU's counter. With "floor=call" or
 * "floor=graph", it prints those of a trampoline that reads the counter and records nothing.
 *
 * It uses only what start_kernel() uses, so it suits any release. link.lds puts the stand-ins here
 * in the place of the host's functions. Per-CPU data is addressed from a %gs base of zero.
 */
#include <linux/ftrace.h>
#include <linux/init.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/radix-tree.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/static_call.h>
#include <linux/unaligned.h>

#include <asm/sections.h>
#include <asm/text-patching.h>
#include <asm/tsc.h>
#include <asm/ucontext.h>
#include <asm/unistd.h>
#include <asm/x86_init.h>

#include "load.h"

#define ROUNDS		200
#define SAMPLES		100
#define OPCODE_CLI	0xfa
#define OPCODE_STI	0xfb
#define OPCODE_NOP	0x90

static u8 heap[SZ_64M] __aligned(SZ_1M);
static size_t heap_used;
static unsigned long stand_in_calls;

static long system_call(long nr, long a, long b, long c, long d)
{
	register long r10 asm("r10") = d;

	asm volatile("syscall" : "+a" (nr) : "D" (a), "S" (b), "d" (c), "r" (r10) : "rcx", "r11", "memory");
	return nr;
}

static __noreturn __printf(2, 3) void finish(int status, const char *fmt, ...)
{
	char text[200];
	va_list args;

	va_start(args, fmt);
	system_call(__NR_write, status ? 2 : 1, (long)text, vscnprintf(text, sizeof(text), fmt, args), 0);
	va_end(args);
	system_call(__NR_exit, status, 0, 0, 0);
	unreachable();
}

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wmissing-declarations"

long nothing(void)
{
	stand_in_calls++;
	return 0;
}

long yes(void) { return !nothing(); }
long plenty(void) { return sizeof(heap) / PAGE_SIZE; }

void give_up(const char *why) { finish(1, "%s\n", why); }

void *allocate(size_t size)
{
	heap_used = ALIGN(heap_used, size < PAGE_SIZE ? SMP_CACHE_BYTES : PAGE_SIZE) + size;
	if (heap_used > sizeof(heap))
		finish(1, "out of memory\n");
	return heap + heap_used - size;
}

void *allocate_cached(void *cache, gfp_t gfp, size_t size) { return allocate(size); }
void *allocate_cached_on_node(void *cache, gfp_t gfp, int node, size_t size) { return allocate(size); }
void *allocate_text(int type, size_t size) { return allocate(PAGE_ALIGN(size)); }
void *allocate_page_address(gfp_t gfp, unsigned int order) { return allocate(PAGE_SIZE << order); }
size_t create_cache(const char *name, unsigned int size) { return size; }
void *allocate_object(size_t cache) { return allocate(cache); }

/* The result is good for page_address(), and nothing else. */
struct page *allocate_pages(gfp_t gfp, unsigned int order)
{
	unsigned long pfn = ((unsigned long)allocate(PAGE_SIZE << order) - PAGE_OFFSET) / PAGE_SIZE;
#ifdef CONFIG_SPARSEMEM_VMEMMAP
	return pfn_to_page(pfn);
#else
	/* Every page is in section 0. */
	static struct page pages[sizeof(heap) / PAGE_SIZE] __aligned(PAGE_SIZE);
	static struct mem_section section, *root = &section;
	unsigned long first = ((unsigned long)heap - PAGE_OFFSET) / PAGE_SIZE;

	mem_section = &root;
	section.section_mem_map = (unsigned long)pages - first * sizeof(struct page);
	return &pages[pfn - first];
#endif
}

void *patch(void *at, const void *code, size_t size) { return memcpy(at, code, size); }

int bring_up(int state, const char *name, bool invoke, int (*startup)(unsigned int cpu))
{
	return invoke && startup ? startup(0) : 0;
}

int call_on_cpu(int cpu, smp_call_func_t func, void *info)
{
	func(info);
	return 0;
}

/* A process may not mask interrupts, so those instructions become NOPs when they are first run. */
static void on_fault(int signal, void *info, struct ucontext *context)
{
	u8 *insn = (u8 *)context->uc_mcontext.ip;

	if (*insn != OPCODE_CLI && *insn != OPCODE_STI)
		finish(1, "fault at %lx\n", (unsigned long)insn);
	*insn = OPCODE_NOP;
}

void return_from_fault(void);
asm("return_from_fault: movl $" __stringify(__NR_rt_sigreturn) ", %eax; syscall");

static unsigned long tsc_khz_guess(void) { return 2500000; }

static void boot_host(void)
{
	struct sigaction action = {
		.sa_handler = (void *)on_fault, .sa_flags = SA_SIGINFO | SA_RESTORER,
		.sa_restorer = return_from_fault,
	};

	system_call(__NR_rt_sigaction, SIGSEGV, (long)&action, 0, sizeof(sigset_t));
	system_call(__NR_mprotect, (long)heap, sizeof(heap), PROT_READ | PROT_WRITE | PROT_EXEC, 0);
	nr_cpu_ids = 1;
	cpumask_set_cpu(0, &__cpu_possible_mask);
	cpumask_set_cpu(0, &__cpu_online_mask);
	current->pid = 1000;
	preempt_count_set(0);
	clear_preempt_need_resched();
	radix_tree_init();
	jump_label_init();
	static_call_init();
	/* The rate makes no difference to the cost. */
	x86_platform.calibrate_cpu = tsc_khz_guess;
	x86_platform.calibrate_tsc = tsc_khz_guess;
	set_cpu_cap(&boot_cpu_data, X86_FEATURE_TSC);
	tsc_early_init();
	ftrace_init();
	ftrace_graph_init_idle_task(current, 0);
}

static void boot_tracer(char *command_line)
{
	for (const struct parameter *p = parameters; p < parameters_end; p++)
		if (strchr(p->name, '=') && strstarts(command_line, p->name))
			p->set(command_line + strlen(p->name));
	early_trace_init();
	trace_init();
	for (const s32 *call = initcalls; call < initcalls_end; call++)
		((initcall_t)offset_to_ptr(call))();
}

static u64 now(void)
{
	struct __kernel_timespec time;

	system_call(__NR_clock_gettime, CLOCK_MONOTONIC, (long)&time, 0, 0);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

static u64 picoseconds_per_hit(unsigned long (*load)(void))
{
	u64 least = U64_MAX;

	for (int sample = 0; sample < SAMPLES; sample++) {
		u64 start = now();

		for (int round = 0; round < ROUNDS; round++)
			load();
		least = min(least, now() - start);
	}
	return least * 1000 / (ROUNDS * LOAD_HITS);
}

static unsigned long read_counter(void)
{
	for (int i = 0; i < LOAD_HITS; i++)
		rdtsc();
	return 0;
}

static void call_from_every_site(void (*trampoline)(void))
{
	unsigned long ip = (unsigned long)_stext;

	while ((ip = ftrace_location_range(ip, (unsigned long)_etext))) {
		patch((void *)ip, text_gen_insn(CALL_INSN_OPCODE, (void *)ip, trampoline), CALL_INSN_SIZE);
		ip += CALL_INSN_SIZE;
	}
}

static bool is_recorded(unsigned long word)
{
	unsigned int found = 0;

	for (size_t at = 0; at + sizeof(word) <= heap_used; at += 4)
		found += get_unaligned((unsigned long *)(heap + at)) == word;
	return found > 50;
}

void __noreturn run(char *command_line)
{
	unsigned long (*load)(void) = strstarts(command_line, "trace_event=") ? load_events : load_calls;
	u64 untraced, traced;

	boot_host();
	if (!*command_line)
		finish(0, "%llu\n", picoseconds_per_hit(read_counter));
	untraced = picoseconds_per_hit(load);
	if (strstarts(command_line, "floor=")) {
		call_from_every_site(strstr(command_line, "graph") ? floor_graph : floor_call);
		finish(0, "%llu\n", picoseconds_per_hit(load) - untraced);
	}
	boot_tracer(command_line);
	stand_in_calls = 0;
	traced = picoseconds_per_hit(load);
	if (!is_recorded(load()))
		finish(1, "nothing was recorded\n");
	if (stand_in_calls > SAMPLES * ROUNDS * LOAD_HITS / 2)
		finish(1, "a hit calls code that is not linked in\n");
	finish(0, "%llu\n", traced - untraced);
}

asm(".globl start; start: movq 16(%rsp), %rdi; call run");
