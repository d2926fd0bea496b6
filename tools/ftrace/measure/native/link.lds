/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's objects as a process: the sections that the tracer walks, and the stand-ins of host.c. */
ENTRY(start)

SECTIONS {
	. = 0x1000000;
	.text : {
		_text = .; _stext = .;
		*(.text .text.* .noinstr.text .ref.text .sched.text .kprobes.text .static_call.text)
		_etext = .; _sinittext = .;
		*(.init.text .exit.text .altinstr_aux .altinstr_replacement)
		_einittext = .;
	}
	.tables : ALIGN(64) {
		__start_mcount_loc = .; *(__mcount_loc) __stop_mcount_loc = .;
		__start___jump_table = .; *(__jump_table) __stop___jump_table = .;
		__start_static_call_sites = .; *(.static_call_sites) __stop_static_call_sites = .;
		__start_ftrace_events = .; */all.o(_ftrace_events) __stop_ftrace_events = .;
		__setup_start = .; *(.init.setup) __setup_end = .;
		initcalls = .; *(.initcallearly.init) *(.initcall0.init) *(.initcall1.init) *(.initcall1s.init)
		initcalls_end = .;
	}
	.data : ALIGN(64) { *(.data .data.* .rodata .rodata.* .init.* .ref.data __tracepoints*) }
	.bss : ALIGN(4096) { *(.bss .bss.*) . = ALIGN(4096); zeros = .; . += 32M; }
	/DISCARD/ : { *(.discard.* .export_symbol .orc_* .modinfo .note.* .exitcall.exit) }
}

/* Tables that stay empty. */
__start___trace_bprintk_fmt = zeros; __stop___trace_bprintk_fmt = zeros;
__start___tracepoint_str = zeros; __stop___tracepoint_str = zeros;
__start___tracepoints_ptrs = zeros; __stop___tracepoints_ptrs = zeros;
__start_ftrace_eval_maps = zeros; __stop_ftrace_eval_maps = zeros;
__start_syscalls_metadata = zeros; __stop_syscalls_metadata = zeros;
__start_static_call_tramp_key = zeros; __stop_static_call_tramp_key = zeros;

__kmalloc_noprof = allocate; __kmalloc_node_noprof = allocate; __kmalloc_large_noprof = allocate;
__kmalloc_node_track_caller_noprof = allocate; __kvmalloc_node_noprof = allocate;
vmalloc_noprof = allocate; vzalloc_noprof = allocate; __vmalloc_noprof = allocate;
__vmalloc_node_noprof = allocate; __vmalloc_node_range_noprof = allocate;
__kmalloc_large_node_noprof = allocate; pcpu_alloc_noprof = allocate;
__kmalloc_cache_noprof = allocate_cached; __kmalloc_cache_node_noprof = allocate_cached_on_node;
kmem_cache_alloc_noprof = allocate_object; kmem_cache_alloc_lru_noprof = allocate_object;
__kmem_cache_create_args = create_cache;
__alloc_pages_noprof = allocate_pages; get_free_pages_noprof = allocate_page_address;
execmem_alloc = allocate_text; execmem_alloc_rw = allocate_text;
text_poke = patch; text_poke_early = patch; text_poke_copy = patch;
text_poke_bp = patch; text_poke_queue = patch;
smp_text_poke_single = patch; smp_text_poke_batch_add = patch;
text_poke_finish = nothing; smp_text_poke_batch_finish = nothing;
__cpuhp_setup_state = bring_up; __cpuhp_setup_state_cpuslocked = bring_up;
smp_call_function_single = call_on_cpu;
alloc_workqueue = yes; alloc_workqueue_noprof = yes;
mutex_trylock = yes; core_kernel_text = yes; kernel_text_address = yes; slab_is_available = yes;
si_mem_available = plenty; panic = give_up;

/* The host's own linker script makes these names, one in each series. */
const_pcpu_hot = DEFINED(pcpu_hot) ? pcpu_hot : 0;
const_current_task = DEFINED(current_task) ? current_task : 0;
