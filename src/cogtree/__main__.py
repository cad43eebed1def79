from cogtree.cli import main

main()
