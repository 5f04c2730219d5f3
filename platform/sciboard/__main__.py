from sciboard.cli import main

main(prog_name="sciboard")
