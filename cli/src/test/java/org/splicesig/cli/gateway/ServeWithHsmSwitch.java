package org.splicesig.cli.gateway;

import java.lang.reflect.Method;
import org.splicesig.cli.main.Splicesig;

/**
 * The command, and a switch on standard input that does what restarting an HSM does: each line ends
 * every session, and has the tokens read again. SoftHSM2 lives in the process, so the switch must.
 */
final class ServeWithHsmSwitch {
  static final String LIBRARY = "TEST_PKCS11_LIBRARY";

  private ServeWithHsmSwitch() {}

  public static void main(String[] arguments) throws Exception {
    new Thread(() -> Splicesig.main(arguments)).start();
    while (System.in.read() >= 0) {
      Object module =
          function("getInstance")
              .invoke(null, System.getenv(LIBRARY), "C_GetFunctionList", null, true);
      function("C_Finalize").invoke(module, (Object) null);
      function("C_Initialize").invoke(module, (Object) null);
      System.out.println("restarted");
    }
  }

  private static Method function(String name) throws ClassNotFoundException {
    for (Method method : Class.forName("sun.security.pkcs11.wrapper.PKCS11").getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        method.setAccessible(true);
        return method;
      }
    }
    throw new AssertionError(name);
  }
}
