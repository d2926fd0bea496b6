/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The host diverts a return in one of two ways, by architecture. Either takes
 * a node from a pool of fixed size, and puts it back after the return, or when
 * the task ends. A pool that is closed stays until its last node is back.
 */
#ifndef _TRACE_FPROBE_HOST_H
#define _TRACE_FPROBE_HOST_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/rethook.h>
#include <linux/slab.h>

static void node_returned(void *node, unsigned long return_ip, struct pt_regs *regs);

#ifdef CONFIG_RETHOOK

#define NODE_SIZE ALIGN(sizeof(struct rethook_node), 8)

static void host_returned(struct rethook_node *node, void *unused, unsigned long return_ip,
			  struct pt_regs *regs)
{
	/* The graph tracer may have diverted the same return first. */
	return_ip = ftrace_graph_ret_addr(current, NULL, return_ip, (unsigned long *)node->frame);
	node_returned(node, return_ip, regs);
}
NOKPROBE_SYMBOL(host_returned);

static inline void *nodes_open(unsigned int size, unsigned int count)
{
	struct rethook *hook = rethook_alloc(NULL, host_returned, size, count);

	return IS_ERR(hook) ? NULL : hook;
}

#define nodes_close	rethook_free
#define node_take	rethook_try_get
#define node_give_back	rethook_recycle
#define node_divert	rethook_hook

#else /* a kretprobe that is never registered, and only lends its instances */

#define NODE_SIZE ALIGN(sizeof(struct kretprobe_instance), 8)

struct host_nodes {
	struct kretprobe lender;
	struct kretprobe_holder holder;
	struct rcu_head rcu;
};

static int host_returned(struct kretprobe_instance *node, struct pt_regs *regs)
{
	node_returned(node, get_kretprobe_retaddr(node), regs);
	return 0;
}
NOKPROBE_SYMBOL(host_returned);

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
	nodes->lender.handler = host_returned;
	nodes->lender.rph = &nodes->holder;
	RCU_INIT_POINTER(nodes->holder.rp, &nodes->lender);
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

static __always_inline void *node_take(struct host_nodes *nodes)
{
	return objpool_pop(&nodes->holder.pool);
}

static __always_inline void node_give_back(struct kretprobe_instance *node)
{
	objpool_push(node, &node->rph->pool);
}

static __always_inline void node_divert(struct kretprobe_instance *node, struct pt_regs *regs,
					bool at_site)
{
	arch_prepare_kretprobe(node, regs);
	__llist_add(&node->llist, &current->kretprobe_instances);
}

#endif /* CONFIG_RETHOOK */

#endif /* _TRACE_FPROBE_HOST_H */
