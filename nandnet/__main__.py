from nandnet.cli.main import main

main()
