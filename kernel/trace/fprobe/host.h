/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One interface to the two ways in which the host hooks a return, depending on the
 * architecture: rethook and kretprobe instances. Both take a node from a pool of fixed
 * size, and put it back after the return or when the task exits. A pool that has been
 * closed is freed when its last node is back.
 */
#ifndef _TRACE_FPROBE_HOST_H
#define _TRACE_FPROBE_HOST_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/rethook.h>
#include <linux/slab.h>

#include "lib/graph_return.h"

static void call_ret_func(void *node, unsigned long return_ip, struct pt_regs *regs);

#ifdef CONFIG_RETHOOK

#define NODE_SIZE ALIGN(sizeof(struct rethook_node), 8)

static noinline void after_fgraph(struct rethook_node *node, unsigned long return_ip, struct pt_regs *regs)
{
	call_ret_func(node, ftrace_graph_ret_addr(current, NULL, return_ip, (unsigned long *)node->frame),
		      regs);
}
NOKPROBE_SYMBOL(after_fgraph);

static void host_ret_handler(struct rethook_node *node, void *unused, unsigned long return_ip,
			     struct pt_regs *regs)
{
	/* fgraph may have hooked the same return first. */
	if (is_fgraph_return(return_ip))
		return after_fgraph(node, return_ip, regs);
	call_ret_func(node, return_ip, regs);
}
NOKPROBE_SYMBOL(host_ret_handler);

static inline void *nodes_open(unsigned int size, unsigned int count)
{
	struct rethook *hook = rethook_alloc(NULL, host_ret_handler, size, count);

	return IS_ERR(hook) ? NULL : hook;
}

#define nodes_close	rethook_free
#define node_try_get	rethook_try_get
#define node_recycle	rethook_recycle
#define node_hook	rethook_hook

#else /* use the instances of a kretprobe that is never registered */

#define NODE_SIZE ALIGN(sizeof(struct kretprobe_instance), 8)

struct host_nodes {
	struct kretprobe kretprobe;
	struct kretprobe_holder holder;
	struct rcu_head rcu;
};

static int host_ret_handler(struct kretprobe_instance *node, struct pt_regs *regs)
{
	/* As above. The node has the frame pointer by which fgraph knows the call. */
	call_ret_func(node, ftrace_graph_ret_addr(current, NULL, get_kretprobe_retaddr(node), node->fp),
		      regs);
	return 0;
}
NOKPROBE_SYMBOL(host_ret_handler);

static int node_init(void *node, void *nodes)
{
	((struct kretprobe_instance *)node)->rph = &((struct host_nodes *)nodes)->holder;
	return 0;
}

static int nodes_free(struct objpool_head *pool, void *nodes)
{
	kfree(nodes);
	return 0;
}

static inline void *nodes_open(unsigned int size, unsigned int count)
{
	struct host_nodes *nodes __free(kfree) = kzalloc(sizeof(*nodes), GFP_KERNEL);

	if (!nodes || objpool_init(&nodes->holder.pool, count, size, GFP_KERNEL, nodes, node_init,
				   nodes_free))
		return NULL;
	nodes->kretprobe.handler = host_ret_handler;
	nodes->kretprobe.rph = &nodes->holder;
	RCU_INIT_POINTER(nodes->holder.rp, &nodes->kretprobe);
	return no_free_ptr(nodes);
}

static void nodes_drain(struct rcu_head *rcu)
{
	objpool_fini(&container_of(rcu, struct host_nodes, rcu)->holder.pool);
}

static inline void nodes_close(struct host_nodes *nodes)
{
	RCU_INIT_POINTER(nodes->holder.rp, NULL);
	call_rcu(&nodes->rcu, nodes_drain);
}

static __always_inline void *node_try_get(struct host_nodes *nodes)
{
	return objpool_pop(&nodes->holder.pool);
}

static __always_inline void node_recycle(struct kretprobe_instance *node)
{
	objpool_push(node, &node->rph->pool);
}

static __always_inline void node_hook(struct kretprobe_instance *node, struct pt_regs *regs,
				      bool at_site)
{
	arch_prepare_kretprobe(node, regs);
	__llist_add(&node->llist, &current->kretprobe_instances);
}

#endif /* CONFIG_RETHOOK */

#endif /* _TRACE_FPROBE_HOST_H */
