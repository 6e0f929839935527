// A module with code, data, a parameter and references into the kernel, all of which loading has to relocate.
#include <linux/module.h>

static char *word = "nothing";
module_param(word, charp, 0);

static int __init greet(void)
{
	pr_info("greeter: %s from a module\n", word);
	return 0;
}
module_init(greet);

MODULE_LICENSE("Dual MIT/GPL");
