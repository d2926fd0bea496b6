// SPDX-License-Identifier: GPL-2.0
/* Network addresses in filters: ADDRESS[/BITS], with or without quotes. */
#include <linux/inet.h>

#include "events/filter/filter.h"

/* Returns the length of the address at @text, or 0 if there is none. */
size_t event_parse_network(const char *text, bool ipv6, struct filter_network *network)
{
	bool quoted = *text == '"' || *text == '\'';
	const char *start = text + quoted;
	size_t len = strspn(start, "0123456789abcdefABCDEF.:/");
	char copy[INET6_ADDRSTRLEN + sizeof("/128")], *bits = copy, *address;
	u8 most = ipv6 ? 128 : 32;

	if (!IS_ENABLED(CONFIG_NET) || len >= sizeof(copy) || (quoted && start[len] != *text))
		return 0;
	strscpy(copy, start, len + 1);
	address = strsep(&bits, "/");
	network->bits = most;
	if (bits && (kstrtou8(bits, 10, &network->bits) || network->bits > most))
		return 0;
	if (ipv6 ? !in6_pton(address, -1, network->bytes, -1, NULL) :
		   !in4_pton(address, -1, network->bytes, -1, NULL))
		return 0;
	return len + 2 * quoted;
}

bool event_network_has(const struct filter_network *network, const u8 *address)
{
	unsigned int whole = network->bits / BITS_PER_BYTE, rest = network->bits % BITS_PER_BYTE;

	return !memcmp(network->bytes, address, whole) &&
	       (!rest || !((network->bytes[whole] ^ address[whole]) >> (BITS_PER_BYTE - rest)));
}
