/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory for two CPUs that reorder.
 *
 * Every store goes into one log. A load may return any store to its place that
 * no later one is known to have replaced. A CPU knows its own stores, those it
 * has read, and those of the other CPU that barriers on both sides have passed
 * on. So stores overtake stores, and loads overtake loads and stores.
 * Dependencies order nothing.
 *
 * A store cannot overtake a load here. Where that would matter, a model follows
 * the load with a store to a place of its own, and checks that instead.
 *
 * The includer defines PLACES. Each barrier has a name, and the one that
 * "without" names is left out.
 */
#define STORES	72

typedef store_t {
	byte place;
	byte value;
	bit cpu;
	byte after	/* the CPU's stores below this index are ordered before it */
}

typedef cpu_t {
	byte fenced;	/* the length of the log at its last full barrier */
	byte knows;	/* the other's stores below this index are visible to it */
	byte pending;	/* and will be, after a read barrier */
	byte least[PLACES]
}

store_t entry[STORES];
byte stores;
cpu_t cpus[2];
byte without;

#define MAX(a, b)	((a) > (b) -> (a) : (b))

inline append(me, where, what, released)
{
	entry[stores].place = where;
	entry[stores].value = what;
	entry[stores].cpu = me;
	entry[stores].after = (released -> stores : cpus[me].fenced);
	cpus[me].least[where] = stores;
	stores++
}

/* Walks back through the log, with the caller's "at". */
inline pick(me, where, into, acquired, newest)
{
	at = stores - 1;
	do
	:: entry[at].place == where -> break
	:: entry[at].place != where ||
	   !newest && at > cpus[me].least[where] && at >= cpus[me].knows -> at--
	od;
	cpus[me].least[where] = at;
	if
	:: entry[at].cpu != me ->
		cpus[me].pending = MAX(cpus[me].pending, entry[at].after);
		cpus[me].knows = MAX(cpus[me].knows, (acquired -> entry[at].after : 0))
	:: else
	fi;
	into = entry[at].value;
	at = 0
}

inline store(me, where, what)		{ d_step { append(me, where, what, false) } }
inline release(me, where, what, name)	{ d_step { append(me, where, what, without != name) } }
inline load(me, where, into)		{ atomic { pick(me, where, into, false, false) } }
inline acquire(me, where, into, name)	{ atomic { pick(me, where, into, without != name, false) } }

/* The first half of a cmpxchg. The caller makes it atomic with the second. */
inline load_newest(me, where, into)	{ pick(me, where, into, false, true) }

inline rmb(me, name)
{
	cpus[me].knows = MAX(cpus[me].knows, (without != name -> cpus[me].pending : 0))
}

inline mb(me, name)
{
	d_step {
		if
		:: without != name ->
			cpus[me].knows = MAX(cpus[me].knows, cpus[1 - me].fenced);
			rmb(me, name);
			cpus[me].fenced = stores
		:: else
		fi;
		/* Drop what no longer matters, so that Spin meets fewer states. */
		for (at : 0 .. PLACES - 1) {
			cpus[me].least[at] = (cpus[me].least[at] < cpus[me].knows -> 0 : cpus[me].least[at])
		}
		at = 0
	}
}

/* All that @from has stored is visible to @to, as after an IPI or its answer. */
inline hand_over(from, to)		{ cpus[to].knows = stores }
