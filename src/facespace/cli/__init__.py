"""The facespace command. Each command imports its library code when it runs, so that help is instant."""
