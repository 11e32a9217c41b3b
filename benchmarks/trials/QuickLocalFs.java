package org.apache.hadoop.fs.local; // LocalFs can be extended only from its own package

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, which Maven lacks, Hadoop starts a `chmod` for each file of an unpacked archive. */
public class QuickLocalFs extends LocalFs {
  public QuickLocalFs(URI uri, Configuration conf) throws IOException, URISyntaxException {
    super(uri, conf);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Files.setPosixFilePermissions(
        Paths.get(path.toUri().getPath()), PosixFilePermissions.fromString(permission.toString()));
  }
}
