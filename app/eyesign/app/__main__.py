from eyesign.app.cli import main

main()
