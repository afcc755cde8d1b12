"""What the linker and a language's rules say to each other: values, the resolver, and the rules' hooks."""
