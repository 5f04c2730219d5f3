"""Starting and keeping alive the processes of a site."""
