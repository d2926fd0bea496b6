// SPDX-License-Identifier: GPL-2.0
/* The seeds of recordmcount are this, compiled in several ways. */
void __fentry__(void);

__attribute__((weak)) int fallback(int x) { return x + 1; }
__attribute__((section(".text.g,\"axG\",@progbits,g,comdat #"))) int g(int x) { return fallback(x); }
void not_a_site(void) { fallback(0); __fentry__(); }
